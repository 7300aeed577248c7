# SPDX-License-Identifier: MIT
"""What the LLVM tree says about itself: libraries, generated tables and includes."""

import os
import re
import shlex
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from regvault.errors import capture

LIBRARY_FOLDERS = ["llvm/lib", "llvm/tools/opt", "clang/lib", "lld"]
INCLUDE_FOLDERS = ["llvm/include", "clang/include", "lld/include"]
_LIBRARY = re.compile(r"add_(?:llvm_component_library|(llvm_target)|\w+_library)\(\s*(\w+)")
_INCLUDE = re.compile(rb'^[ \t]*#[ \t]*include[ \t]*["<]([^">]+)', re.MULTILINE)


@dataclass(frozen=True)
class Member:
    """A source file's object in a packaged archive."""

    archive: Path
    name: str


@dataclass(frozen=True)
class Table:
    """One llvm-tblgen run. `output` is spelled as the sources include it."""

    output: str
    definitions: Path
    arguments: list[str]


def packaged_members(tree: Path, prefix: Path) -> dict[str, Member]:
    """The archive member that each source file of the tree was compiled into."""
    members = {}
    for root in LIBRARY_FOLDERS:
        owners: dict[Path, tuple[Path, set[str]]] = {}
        for name, _, files in os.walk(tree / root):
            folder = Path(name)
            if archive := _archive_defined_in(folder, prefix):
                listing = capture([prefix / "bin/llvm-ar", "t", archive], f"cannot list {archive}")
                owners[folder] = archive, set(listing.split())
            elif folder.parent in owners:
                owners[folder] = owners[folder.parent]
            else:
                continue
            archive, objects = owners[folder]
            for file in files:
                if f"{file}.o" in objects:
                    members[str((folder / file).relative_to(tree))] = Member(archive, f"{file}.o")
    return members


def _archive_defined_in(folder: Path, prefix: Path) -> Path | None:
    script = folder / "CMakeLists.txt"
    for is_target, name in _LIBRARY.findall(script.read_text()) if script.exists() else []:
        archive = prefix / "lib" / f"lib{'LLVM' if is_target else ''}{name}.a"
        if archive.exists():
            return archive
    return None


def tables(tree: Path, folder: str, included_as: str = "") -> Iterator[Table]:
    """The llvm-tblgen runs that upstream's CMake script in `folder` asks for."""
    script = (tree / folder / "CMakeLists.txt").read_text()
    script = script.replace("${PROJECT_SOURCE_DIR}", "@llvm@")
    definitions = Path()
    pattern = r"set\(LLVM_TARGET_DEFINITIONS (\S+)\)|tablegen\(LLVM ([^)]+)\)"
    for new_definitions, call in re.findall(pattern, script):
        if new_definitions:
            definitions = tree / folder / new_definitions.replace("@llvm@", str(tree / "llvm"))
        else:
            output, *arguments = shlex.split(call.partition("EXTRA_INCLUDES")[0])
            yield Table(included_as + output, definitions, arguments)


def backend_of(source: str) -> str | None:
    match = re.match(r"llvm/lib/Target/(\w+)/", source)
    return match[1] if match else None


class IncludeGraph:
    """Who includes whom, ignoring conditionals: too much is rebuilt, never too little."""

    def __init__(self, tree: Path, sources: Iterable[str]) -> None:
        self._tree = tree
        self._resolved: dict[tuple[str, str], str | None] = {}
        self.includers: dict[str, set[str]] = defaultdict(set)
        pending = list(sources)
        seen = set(pending)
        while pending:
            file = pending.pop()
            for spelling in map(bytes.decode, _INCLUDE.findall((tree / file).read_bytes())):
                header = self._resolve(os.path.dirname(file), spelling)
                # A generated file is not in the tree, and goes by its spelling.
                self.includers[header or spelling].add(file)
                if header and header not in seen:
                    seen.add(header)
                    pending.append(header)

    def affected_by(self, files: Iterable[str]) -> set[str]:
        affected = set(files)
        pending = list(affected)
        while pending:
            newly_affected = self.includers[pending.pop()] - affected
            affected |= newly_affected
            pending += newly_affected
        return affected

    def _resolve(self, folder: str, spelling: str) -> str | None:
        if (folder, spelling) not in self._resolved:
            enclosing = [folder, *map(str, Path(folder).parents)]
            candidates = (os.path.normpath(f"{f}/{spelling}") for f in enclosing + INCLUDE_FOLDERS)
            found = (path for path in candidates if os.path.isfile(f"{self._tree}/{path}"))
            self._resolved[folder, spelling] = next(found, None)
        return self._resolved[folder, spelling]
