# SPDX-License-Identifier: MIT
"""Fetches upstream trees, prepares one for CMake, or turns edits in it back into patches."""

import argparse
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from regvault.errors import Failure, run_main
from regvault.upstream import manifest
from regvault.upstream.fetch import pristine_tree
from regvault.upstream.overlay import mappings, overlay_files
from regvault.upstream.tree import Tree


def prepare(upstream: manifest.Upstream, local: str) -> None:
    """Prints two CMake lists: our files that make up the tree, and patterns that may gain more."""
    if local and not Path(local).is_dir():
        raise Failure(f"the local {upstream.name} tree {local} is not a folder")
    Tree(upstream).synchronise(Path(local).resolve() if local else pristine_tree(upstream))
    fork = upstream.fork_directory
    inputs = [*sorted(fork.glob("patches/*.patch")), *overlay_files(fork).values()]
    print(";".join(map(str, inputs)))
    print(";".join(pattern for pattern, _ in mappings(fork)))


def main() -> int:
    parser = argparse.ArgumentParser(prog="tools", description=__doc__)
    parser.add_argument("--manifest", type=Path, default=manifest.MANIFEST)
    actions = parser.add_subparsers(dest="action", required=True)
    preparing = actions.add_parser("prepare")
    preparing.add_argument("name")
    preparing.add_argument("--local", default="", help="a tree to use in place of Debian's")
    actions.add_parser("fetch").add_argument("names", nargs="+")
    refreshing = actions.add_parser(
        "refresh", prog="refresh-patches", description="Turn edits in build/src/NAME into patches."
    )
    refreshing.add_argument("name", metavar="NAME", help="llvm, qemu, opensbi or linux")
    refreshing.add_argument("--into", metavar="NNNN-subject", help="patch for newly edited files")
    args = parser.parse_args()
    if args.action == "fetch":
        with ThreadPoolExecutor() as pool:
            list(pool.map(pristine_tree, [manifest.load(n, args.manifest) for n in args.names]))
    elif args.action == "prepare":
        prepare(manifest.load(args.name, args.manifest), args.local)
    else:
        Tree(manifest.load(args.name, args.manifest)).refresh_patches(args.into)
    return 0


run_main(main)
