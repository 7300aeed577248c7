# SPDX-License-Identifier: MIT
"""Removes a program that was linked with a stale member of a packaged library."""

import argparse
from pathlib import Path

from regvault.errors import Failure, run_main


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("extracted", type=Path, help="the output of lld --why-extract")
    parser.add_argument("stale", type=Path, help="stale-members.txt")
    args = parser.parse_args()
    stale = set(args.stale.read_text().splitlines())
    for line in args.extracted.read_text().splitlines():
        reference, member, symbol = line.split("\t")
        if member in stale:
            args.program.unlink()
            raise Failure(f"{reference} pulled the stale {member} into {args.program} for {symbol}")
    return 0


if __name__ == "__main__":
    run_main(main)
