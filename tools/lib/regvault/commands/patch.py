# SPDX-License-Identifier: MIT
"""Add RegVault to a Linux source tree of your own.

Applies the hooks and copies in the new files. If any part does not fit, nothing is changed.
"""

import argparse
import re
from pathlib import Path

from regvault.errors import Failure
from regvault.paths import write_if_changed
from regvault.upstream import manifest
from regvault.upstream.overlay import overlay_files
from regvault.upstream.patches import patched_files, read_series


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("tree", type=Path, metavar="TREE", help="the top folder of the sources")


def linux_series(tree: Path) -> str:
    makefile = tree / "Makefile"
    text = makefile.read_text(errors="replace") if makefile.is_file() else ""
    found = re.search(r"^VERSION = (\d+)\nPATCHLEVEL = (\d+)$", text, re.MULTILINE)
    if not found:
        raise Failure(f"{tree} is not the top folder of a Linux source tree")
    return f"{found[1]}.{found[2]}"


def run(args: argparse.Namespace) -> int:
    linux = manifest.load("linux")
    if (series := linux_series(args.tree)) != linux.series:
        raise Failure(f"{args.tree} is Linux {series}; the patches are for {linux.series}")
    added = overlay_files(linux.fork_directory)
    if present := [name for name in added if (args.tree / name).exists()]:
        raise Failure(f"{args.tree} already has {present[0]}; start from a tree without RegVault")
    patched = patched_files(read_series(linux.fork_directory), args.tree)
    contents = patched | {name: file.read_bytes() for name, file in added.items()}
    for name, content in contents.items():
        write_if_changed(args.tree / name, content)
    print(f"Changed {len(patched)} files and added {len(added)} in {args.tree}")
    return 0
