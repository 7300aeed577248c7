# SPDX-License-Identifier: MIT
"""Where things are, and how to create them safely."""

import fcntl
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
BUILD = Path(os.environ.get("REGVAULT_BUILD_DIR") or ROOT / "build")
BIN = BUILD / "bin"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "regvault"


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keeps other processes away from `path`: several checkouts share one cache."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.with_name(path.name + ".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


@contextmanager
def creating_directory(path: Path) -> Iterator[Path]:
    """Yields an unused name that becomes `path` on success, so no half-made folder is trusted."""
    partial = path.with_name(path.name + ".partial")
    shutil.rmtree(partial, ignore_errors=True)
    partial.parent.mkdir(parents=True, exist_ok=True)
    yield partial
    partial.rename(path)


def write_if_changed(path: Path, content: bytes) -> None:
    """Leaves an equal file's time stamp alone, so that nothing is rebuilt for it."""
    if path.exists() and path.read_bytes() == content:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(path.name + ".partial")
    partial.write_bytes(content)
    if path.exists():
        shutil.copymode(path, partial)
    partial.replace(path)


def read_list(path: Path) -> list[str]:
    """The lines of a list file, without comments and blank lines."""
    lines = (line.partition("#")[0].strip() for line in path.read_text("utf-8-sig").splitlines())
    return [line for line in lines if line]


if __name__ == "__main__":
    print(CACHE)
