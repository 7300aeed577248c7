# SPDX-License-Identifier: MIT
"""Debian's LMbench, in a guest whose clock counts instructions."""

import re
from pathlib import Path

from kernel.guest import INSTRUCTIONS_PER_MICROSECOND, run_script
from regvault.debian import Archive
from regvault.errors import Failure, capture
from regvault.guest.architecture import Architecture
from regvault.guest.image import SUITE
from regvault.guest.kernel import Kernel

# Each row's program and arguments.
LATENCIES = {
    "null": "lat_syscall null",
    "read": "lat_syscall read",
    "write": "lat_syscall write",
    "stat": "lat_syscall stat /tmp/file",
    "fstat": "lat_syscall fstat /tmp/file",
    "open": "lat_syscall open /tmp/file",
    "select": "lat_select file",
    "sig install": "lat_sig install",
    "sig catch": "lat_sig catch",
    "pipe": "lat_pipe",
    "unix": "lat_unix",
    "ctx": "lat_ctx -s 0 2",
    "pagefault": "lat_pagefault /tmp/file",
    "fork": "lat_proc fork",
    "exec": "lat_proc exec",
}
PACKAGES = ["libtirpc3t64"]
SET_UP = [
    # An exact clock needs no calibration or repetition. A timing is 10 million instructions.
    "export ENOUGH=80000 TIMING_O=0 LOOP_O=0",
    # A random layout changes how many page tables a fork copies, and its cost by a tenth.
    "echo 0 >/proc/sys/kernel/randomize_va_space",
    "dd if=/dev/zero of=file bs=1M count=4",
    "mkdir -p /var/tmp/lmbench",
    "cp /lmbench/hello /var/tmp/lmbench",
]


def unpack(architecture: Architecture, folder: Path) -> Path:
    """The programs alone: the package also depends on Perl and on a compiler."""
    root = folder / architecture.name
    [deb] = Archive(SUITE, architecture.debian_name).download(["lmbench"])
    capture(["dpkg-deb", "--extract", deb, root], f"cannot unpack {deb}")
    return (root / "usr/lib/lmbench/bin").rename(root / "lmbench")


def command(name: str) -> str:
    program, _, arguments = LATENCIES[name].partition(" ")
    return f"/lmbench/{program} -N 1 {arguments}"


def measure(kernel: Kernel, programs: Path) -> dict[str, float]:
    """The instructions that each operation takes, in the program and the kernel together."""
    lines = [*SET_UP, *(f"echo '== {name}'; {command(name)}" for name in LATENCIES)]
    output = run_script(kernel, lines, PACKAGES, [programs])

    results = {}
    for section in output.split("== ")[1:]:
        name, _, text = section.partition("\n")
        # lat_ctx alone prints a table, of processes and microseconds.
        found = re.search(r"(?:: |^2 )([0-9.]+)(?: microseconds)?$", text, re.MULTILINE)
        if not found or not float(found[1]):
            raise Failure(f"{LATENCIES[name]} gave no time on the {kernel.name} kernel:\n{text}")
        results[name] = float(found[1]) * INSTRUCTIONS_PER_MICROSECOND
    return results
