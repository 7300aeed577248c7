# SPDX-License-Identifier: MIT
"""Works out what to regenerate and recompile, and writes that as a CMake script."""

import argparse
import difflib
from collections.abc import Iterable
from pathlib import Path

from regvault.errors import Failure, run_main
from regvault.paths import write_if_changed
from regvault.relink import sources
from regvault.relink.sources import IncludeGraph, Table
from regvault.upstream import manifest
from regvault.upstream.tree import State, Tree

# Nearly all of Clang includes these. Added lines in them matter only to direct includers.
APPEND_ONLY = {
    # New kinds go last but for the `all` group, whose bit only direct includers use.
    "clang/include/clang/Basic/Sanitizers.def",
    # A list of names that gives no number to anything.
    "clang/include/clang/Basic/Features.def",
}


def stale_tables(tree: Path, changed: Iterable[str]) -> tuple[list[Table], list[Table]]:
    """Tables whose definitions the fork changes, and the other tables of touched backends."""
    regenerated, unchanged = [], []
    redefined = set()
    for name in (name for name in changed if name.endswith(".td")):
        if backend := sources.backend_of(name):
            redefined.add(backend)
        elif not name.startswith("llvm/include/llvm/RegVault/"):
            raise Failure(f"{name} is baked into the packaged libraries; the fork cannot change it")
    for backend in sorted({backend for name in changed if (backend := sources.backend_of(name))}):
        found = list(sources.tables(tree, f"llvm/lib/Target/{backend}"))
        if backend in redefined:
            regenerated += found
        else:
            unchanged += found
    for table in sources.tables(tree, "llvm/include/llvm/TargetParser", "llvm/TargetParser/"):
        if table.definitions.parent.name in redefined:
            regenerated.append(table)
    return regenerated, unchanged


def check_append_only(tree: Path, state: State) -> None:
    for name in APPEND_ONLY & state.patched.keys():
        old, new = (Path(root, name).read_text().splitlines() for root in (state.pristine, tree))
        for edit, position, *_ in difflib.SequenceMatcher(None, old, new, False).get_opcodes():
            shifts_a_kind = any(line.startswith("SANITIZER(") for line in old[position:])
            if edit != "equal" and (edit != "insert" or shifts_a_kind):
                raise Failure(f"{name} may only be appended to: packaged code has its numbers")


def cmake_call(command: str, arguments: Iterable[object]) -> str:
    return f"{command}({' '.join(f'[==[{argument}]==]' for argument in arguments)})\n"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path, help="where the packaged LLVM is installed")
    parser.add_argument("output", type=Path, help="folder for plan.cmake and stale-members.txt")
    args = parser.parse_args()
    tree = Tree(manifest.load("llvm"))
    state = tree.state()
    if state is None:
        raise Failure(f"{tree.path} is not unpacked")
    check_append_only(tree.path, state)

    members = sources.packaged_members(tree.path, args.prefix)
    added = [name for name in state.linked if name.endswith(".cpp")]
    graph = IncludeGraph(tree.path, [*members, *added])
    regenerated, unchanged = stale_tables(tree.path, [*state.patched, *state.linked])
    affected = graph.affected_by([*state.patched.keys() - APPEND_ONLY])
    affected |= graph.affected_by(table.output for table in regenerated)
    for name in APPEND_ONLY & state.patched.keys():
        affected |= graph.includers[name]
    # An archive may hold two members of one name (ARM.cpp.o), which the linker's report cannot
    # tell apart, so both are recompiled.
    outdated = {(members[name].archive, members[name].name) for name in affected & members.keys()}
    stale = sorted(name for name, m in members.items() if (m.archive, m.name) in outdated)
    for name in state.patched:
        if name.endswith(".cpp") and name not in members and "/tools/" not in name:
            raise Failure(f"{name} is patched, but belongs to no packaged library")

    tables = [table for table in regenerated + unchanged if graph.includers[table.output]]
    script = [
        cmake_call("set", ["PACKAGED_ARCHIVES", *sorted({m.archive for m in members.values()})]),
        cmake_call("set", ["STALE_SOURCES", *stale]),
        cmake_call("set", ["ADDED_SOURCES", *added]),
        *(cmake_call("regvault_tablegen", [t.output, t.definitions, *t.arguments]) for t in tables),
    ]
    write_if_changed(args.output / "plan.cmake", "".join(script).encode())
    listing = "".join(f"{members[name].archive}({members[name].name})\n" for name in stale)
    write_if_changed(args.output / "stale-members.txt", listing.encode())
    return 0


if __name__ == "__main__":
    run_main(main)
