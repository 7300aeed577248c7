# SPDX-License-Identifier: MIT
"""A guest's root file system: Debian packages, then the files of one run, as an initramfs."""

import hashlib
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from regvault.debian import Archive
from regvault.errors import Failure, capture
from regvault.paths import CACHE, ROOT, locked

SUITE = "trixie"
INIT = "/.regvault/init"
GUEST_FILES = ROOT / "kernel-integration" / "guest"
# Debian 13 keeps these in /usr.
LINKS_INTO_USR = ["bin", "lib", "sbin"]
DIRECTORIES = [".regvault", "dev", "etc", "proc", "root", "run", "sys", "tmp", "usr", "var"]
# No package's install script runs, so the accounts that servers expect are made here.
ACCOUNTS = {"root": 0, "www-data": 33, "nobody": 65534}
GROUPS = {"root": 0, "www-data": 33, "nogroup": 65534}


def write_image(
    image: Path,
    architecture: str,
    packages: Sequence[str],
    files: Sequence[Path],
    command: Sequence[str],
) -> None:
    """Writes an initramfs that has `files` in / and runs `command`, or else a shell."""
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "root")
        _stage_skeleton(root)
        for file in files:
            _stage_user_file(root, file)
        if command:
            (root / ".regvault/command").write_bytes(os.fsencode(f"exec {shlex.join(command)}\n"))
        # The kernel unpacks one archive after the other.
        image.write_bytes(_package_archive(architecture, packages).read_bytes() + pack(root))


def _stage_skeleton(root: Path) -> None:
    for name in [*DIRECTORIES, *(f"usr/{name}" for name in LINKS_INTO_USR)]:
        (root / name).mkdir(parents=True)
    for name in LINKS_INTO_USR:
        (root / name).symlink_to(f"usr/{name}")
    shutil.copy(GUEST_FILES / "init", root / INIT.lstrip("/"))
    shutil.copy(GUEST_FILES / "regvault-attacks", root / "usr/bin")
    (root / "etc/passwd").write_text(
        "".join(f"{name}:x:{uid}:{uid}::/root:/bin/sh\n" for name, uid in ACCOUNTS.items())
    )
    (root / "etc/group").write_text("".join(f"{name}:x:{gid}:\n" for name, gid in GROUPS.items()))
    (root / "etc/hosts").write_text("127.0.0.1 localhost regvault\n")
    # The guest's users must not depend on the host's umask.
    for path in [root, *root.rglob("*")]:
        path.chmod(0o755 if os.access(path, os.X_OK) else 0o644)
    (root / "tmp").chmod(0o1777)


def _stage_user_file(root: Path, file: Path) -> None:
    copy = root / Path(os.path.abspath(file)).name
    if not (file.is_file() or file.is_dir()):
        problem = "not a file or a folder" if file.exists() else "no such file"
        raise Failure(f"cannot add {file}: {problem}")
    if copy.exists():
        raise Failure(f"cannot add {file}: the guest already has /{copy.relative_to(root)}")
    if file.is_file():
        shutil.copy(file, copy)
    elif root.is_relative_to(file.resolve()):
        raise Failure(f"cannot add {file}: the guest's image is being made inside it")
    else:
        shutil.copytree(file, copy, symlinks=True)


def _package_archive(architecture: str, packages: Sequence[str]) -> Path:
    """The packages with their dependencies, unpacked once and then kept in the cache."""
    for name in packages:
        # apt would read anything else as an option, a pattern or a request to remove.
        if not re.fullmatch(r"[a-z0-9][a-z0-9+.-]*[a-z0-9+]", name):
            raise Failure(f"'{name}' is not the name of a Debian package")
    names = sorted({"busybox-static", *packages})
    key = hashlib.sha256(" ".join(names).encode()).hexdigest()[:16]
    cached = CACHE / "guests" / f"{SUITE}-{architecture}-{key}.cpio"
    with locked(cached):
        if not cached.exists():
            archive = Archive(SUITE, architecture)
            if unknown := [name for name in names if not archive.versions(name)]:
                raise Failure(f"Debian {SUITE} has no package {unknown[0]} for {architecture}")
            if sys.stderr.isatty():
                print(f"regvault: fetching {', '.join(names)}", file=sys.stderr)
            with tempfile.TemporaryDirectory(dir=cached.parent) as scratch:
                root = Path(scratch, "root")
                for deb in archive.download(archive.with_dependencies(names)):
                    capture(["dpkg-deb", "--extract", deb, root], f"cannot unpack {deb}")
                Path(scratch, "archive").write_bytes(pack(root))
                Path(scratch, "archive").rename(cached)
    return cached


def pack(root: Path) -> bytes:
    """A folder as an initramfs, with every file owned by root."""
    names = [".", *sorted(str(path.relative_to(root)) for path in root.rglob("*"))]
    done = subprocess.run(
        ["cpio", "--create", "--null", "--quiet", "--format=newc", "--owner=0:0"],
        input=b"".join(os.fsencode(name) + b"\0" for name in names),
        cwd=root,
        capture_output=True,
        check=False,
    )
    if done.returncode != 0:
        raise Failure(f"cannot pack the guest's files: {done.stderr.decode(errors='replace')}")
    return done.stdout
