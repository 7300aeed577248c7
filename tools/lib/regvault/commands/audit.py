# SPDX-License-Identifier: MIT
"""Check the machine code of objects, archives, programs or a kernel.

Reports what is protected, exempt and missed. The exit status is 0 if nothing is missed and all
objects agree on how data is stored, 1 if not, and 2 if a file cannot be read.
"""

import argparse
import os

from regvault.targets import built_program


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE")
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--list", action="store_true", help="name each function and pointer")
    output.add_argument("--json", action="store_true", help="print the totals as one JSON object")
    parser.add_argument(
        "--strict", action="store_true", help="count misses in libraries and assembly too"
    )
    parser.add_argument(
        "--allow",
        action="append",
        default=[],
        metavar="GLOB",
        help="treat these functions as exempt; may be repeated",
    )


def run(args: argparse.Namespace) -> int:
    tool = built_program("regvault-audit")
    options = [f"--{name}" for name in ("list", "json", "strict") if getattr(args, name)]
    options += [f"--allow={pattern}" for pattern in args.allow]
    # LLVM would read "@name" as a file of further arguments.
    files = [f"./{name}" if name.startswith("@") else name for name in args.files]
    os.execv(tool, [tool, *options, "--", *files])
