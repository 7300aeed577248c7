# SPDX-License-Identifier: MIT
"""Applies and writes the patches of a fork. Each upstream file belongs to one patch."""

import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from regvault.errors import Failure, capture
from regvault.paths import write_if_changed


@dataclass
class Patch:
    path: Path
    description: str
    files: list[str]

    @classmethod
    def read(cls, path: Path) -> "Patch":
        text = path.read_text()
        files = re.findall(r"^--- a/(\S+).*\n\+\+\+ b/", text, re.MULTILINE)
        if not files:
            raise Failure(f"patch {path} changes no file")
        return cls(path, re.split(r"^--- a/", text, maxsplit=1, flags=re.MULTILINE)[0], files)

    def write(self, pristine: Path, edited: Path) -> None:
        """Records the difference in this patch's files. A patch with none is removed."""
        diffs = b"".join(_diff(name, pristine, edited) for name in sorted(self.files))
        if diffs:
            write_if_changed(self.path, self.description.encode() + diffs)
        else:
            self.path.unlink(missing_ok=True)


def read_series(fork: Path) -> list[Patch]:
    series = [Patch.read(path) for path in sorted(fork.glob("patches/*.patch"))]
    owners: dict[str, Patch] = {}
    for patch in series:
        for name in patch.files:
            if (owner := owners.setdefault(name, patch)) is not patch:
                raise Failure(f"{name} is changed by both {owner.path.name} and {patch.path.name}")
    return series


def patched_files(series: Iterable[Patch], pristine: Path) -> dict[str, bytes]:
    """What each patched file should hold. Works on copies, so a failure changes nothing."""
    contents: dict[str, bytes] = {}
    with tempfile.TemporaryDirectory() as scratch:
        for patch in series:
            problem = f"patch {patch.path} does not apply to {pristine}"
            for name in patch.files:
                if not (pristine / name).is_file():
                    raise Failure(f"{problem}: there is no {name}")
                Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(pristine / name, Path(scratch, name))
            options = ["-p1", "--force", "--fuzz=1", "--reject-file=-"]
            capture(["patch", *options, "--input", patch.path], problem, Path(scratch))
            contents |= {name: Path(scratch, name).read_bytes() for name in patch.files}
    return contents


def _diff(name: str, pristine: Path, edited: Path) -> bytes:
    labels = [f"--label=a/{name}", f"--label=b/{name}"]
    done = subprocess.run(
        ["diff", "-up", *labels, pristine / name, edited / name], capture_output=True, check=False
    )
    if done.returncode > 1:
        raise Failure(f"cannot compare {name}: {done.stderr.decode().strip()}")
    return done.stdout
