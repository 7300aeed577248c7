# SPDX-License-Identifier: MIT
"""The tree that is built: pristine source, patches and overlay, plus any edits not yet saved."""

import filecmp
import hashlib
import json
import os
import shutil
import sys
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path

from regvault.errors import Failure
from regvault.paths import BUILD, creating_directory, write_if_changed
from regvault.upstream.manifest import Upstream
from regvault.upstream.overlay import overlay_files
from regvault.upstream.patches import Patch, patched_files, read_series


@dataclass
class State:
    """What we last put in a tree, to tell our changes from the user's."""

    pristine: str
    patched: dict[str, str] = field(default_factory=dict)
    linked: list[str] = field(default_factory=list)


class Tree:
    def __init__(self, upstream: Upstream) -> None:
        self.upstream = upstream
        self.path = BUILD / "src" / upstream.name
        self._state_file = self.path.with_suffix(".json")

    def state(self) -> State | None:
        if not (self._state_file.exists() and self.path.exists()):
            return None
        return State(**json.loads(self._state_file.read_text()))

    def synchronise(self, pristine: Path) -> None:
        """Brings the tree up to date, touching only files whose content must change."""
        fork = self.upstream.fork_directory
        wanted = patched_files(read_series(fork), pristine)
        links = overlay_files(fork)
        if clash := next((name for name in links if (pristine / name).exists()), None):
            raise Failure(f"{links[clash]} would replace upstream's {clash}; use a patch")
        state = self.state()
        if state is None or state.pristine != str(pristine):
            state = self._copy(pristine, state)
        self._update_patched(state, wanted)
        self._update_links(state, links)
        self._save(state)

    def refresh_patches(self, into: str | None) -> None:
        """Turns edits in the tree back into patches. `into` takes the newly edited files."""
        state = self.state()
        if state is None:
            raise Failure(f"{self.path} is not unpacked; run: cmake --preset default")
        pristine = Path(state.pristine)
        series = read_series(self.upstream.fork_directory)
        if _digests(patched_files(series, pristine)) != state.patched:
            raise Failure(f"the patches are newer than {self.path}; run: cmake --preset default")
        edited = list(self._differing_files(pristine))
        if unclaimed := [name for name in edited if name not in state.patched]:
            if not into:
                raise Failure(f"name the patch for {', '.join(unclaimed)} with --into NNNN-subject")
            path = self.upstream.fork_directory / "patches" / f"{into.removesuffix('.patch')}.patch"
            if not any(patch.path == path for patch in series):
                series.append(Patch(path, "", []))
            next(patch for patch in series if patch.path == path).files += unclaimed
        for patch in series:
            patch.write(pristine, self.path)
        state.patched = _digests({name: (self.path / name).read_bytes() for name in edited})
        self._save(state)

    def _copy(self, pristine: Path, previous: State | None) -> State:
        if previous and Path(previous.pristine).exists():
            for name in self._differing_files(Path(previous.pristine)):
                if _digest((self.path / name).read_bytes()) != previous.patched.get(name):
                    raise Failure(f"{self.path / name} has edits; run tools/refresh-patches first")
        print(f"Unpacking {self.upstream.name} into {self.path}", file=sys.stderr, flush=True)
        omitted = {pristine / name for name in [".git", ".pc", *self.upstream.omit]}
        self._state_file.unlink(missing_ok=True)
        shutil.rmtree(self.path, ignore_errors=True)
        with creating_directory(self.path) as copy:
            # New time stamps, so that objects built from another version are out of date.
            shutil.copytree(
                pristine,
                copy,
                symlinks=True,
                copy_function=shutil.copy,
                ignore=lambda folder, names: [n for n in names if Path(folder, n) in omitted],
            )
        return State(str(pristine))

    def _update_patched(self, state: State, wanted: dict[str, bytes]) -> None:
        updates = {}
        for name in wanted.keys() | state.patched.keys():
            original = Path(state.pristine, name).read_bytes()
            content = wanted.get(name, original)
            last_written = state.patched.get(name, _digest(original))
            if _digest(content) == last_written:
                continue
            if _digest((self.path / name).read_bytes()) not in (last_written, _digest(content)):
                raise Failure(
                    f"{self.path / name} has edits, and its patch has changed too. "
                    f"Save your edits elsewhere and remove {self.path}"
                )
            updates[name] = content
        for name, content in updates.items():
            write_if_changed(self.path / name, content)
        state.patched = _digests(wanted)

    def _update_links(self, state: State, links: dict[str, Path]) -> None:
        for name in set(state.linked) - links.keys():
            (self.path / name).unlink(missing_ok=True)
        for name, target in links.items():
            link = self.path / name
            if link.is_symlink() and link.readlink() == target:
                continue
            if link.exists() and not link.is_symlink() and not filecmp.cmp(link, target):
                raise Failure(f"{link} should be a link; move your edits to {target} and remove it")
            link.unlink(missing_ok=True)
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(target)
        state.linked = sorted(links)

    def _differing_files(self, pristine: Path) -> Iterator[str]:
        for folder, _, names in os.walk(self.path):
            relative = Path(folder).relative_to(self.path)
            for name in (relative / name for name in names):
                ours, theirs = self.path / name, pristine / name
                if not ours.is_symlink() and theirs.is_file() and not filecmp.cmp(ours, theirs):
                    yield str(name)

    def _save(self, state: State) -> None:
        write_if_changed(self._state_file, json.dumps(asdict(state), sort_keys=True).encode())


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _digests(contents: dict[str, bytes]) -> dict[str, str]:
    return {name: _digest(content) for name, content in contents.items()}
