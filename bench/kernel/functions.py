# SPDX-License-Identifier: MIT
"""Divides the instructions of each LMbench operation among the kernel's functions."""

import re
from bisect import bisect_right
from collections import Counter
from pathlib import Path

from kernel import lmbench
from kernel.guest import run_marked
from regvault.guest.kernel import Kernel

OUTSIDE = "(program and firmware)"


def shares(kernel: Kernel, programs: Path) -> dict[str, dict[str, float]]:
    """For each operation, the part of its instructions that each function runs."""
    # The guest lists the symbols, since KASLR moves them.
    lines = [*lmbench.SET_UP, "cat /proc/kallsyms"]
    lines += [f"/mark; {lmbench.command(name)}; /mark" for name in lmbench.LATENCIES]
    output, log = run_marked(kernel, "blocks.c", lines, lmbench.PACKAGES, [programs])
    symbols = re.findall(r"^([0-9a-f]{16}) [tTwW] (\w+)", output, re.MULTILINE)
    starts = [int(address, 16) for address, _ in symbols]

    result = {}
    for name, blocks in zip(lmbench.LATENCIES, log.split("end\n")[:-1], strict=True):
        counts: Counter[str] = Counter()
        for address, count in map(str.split, blocks.splitlines()):
            index = bisect_right(starts, int(address, 16))
            counts[symbols[index - 1][1] if index else OUTSIDE] += int(count)
        total = counts.total()
        result[name] = {function: count / total for function, count in counts.items()}
    return result
