# SPDX-License-Identifier: MIT
"""Runs the kernel's self-test on the plain and the hardened kernel, and compares the verdicts."""

import argparse
import io
import sys

from regvault.errors import Failure, run_main
from regvault.guest.architecture import ARCHITECTURES
from regvault.guest.kernel import Kernel
from regvault.guest.machine import Guest

EXPECTED = ("succeeded", "stopped")
MISSING = "not run"


def verdicts(kernel: Kernel) -> dict[str, str]:
    print(f"Booting {kernel.image}", file=sys.stderr, flush=True)
    output = io.BytesIO()
    Guest(kernel, ["regvault-attacks"], with_modules=False).run(output, sys.stderr.buffer)
    lines = (line.partition(": ") for line in output.getvalue().decode().splitlines())
    return {name: verdict for name, _, verdict in lines}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--arch", choices=ARCHITECTURES, default="riscv64")
    architecture = ARCHITECTURES[parser.parse_args().arch]
    plain = verdicts(Kernel(architecture, "plain"))
    hardened = verdicts(Kernel(architecture, "hardened"))
    results = {
        name: (plain.get(name, MISSING), hardened.get(name, MISSING)) for name in plain | hardened
    }
    if not results:
        raise Failure("the self-test ran no case")

    rows = [("Attack", "Plain kernel", "Hardened kernel")]
    rows += [(name, *result) for name, result in results.items()]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    print()
    for row in rows:
        print("   ".join(map(str.ljust, row, widths)).rstrip(), flush=True)

    if wrong := [name for name, result in results.items() if result != EXPECTED]:
        expectation = "must succeed on the plain kernel and be stopped on the hardened one"
        raise Failure(f"{', '.join(wrong)} {expectation}")
    return 0


if __name__ == "__main__":
    run_main(main)
