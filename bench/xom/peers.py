# SPDX-License-Identifier: MIT
"""The OpenSSL builds to compare with, and the measuring program for each."""

import shutil
import sys
from pathlib import Path

from regvault.errors import Failure, capture
from regvault.paths import BUILD, CACHE, locked

SERIES = "4.0"


def newest_openssl() -> Path:
    """Installs it from conda-forge on first use, and returns its prefix."""
    prefix = CACHE / f"openssl-{SERIES}"
    with locked(prefix):
        if not (prefix / "installed").exists():
            if not shutil.which("micromamba"):
                raise Failure(
                    f"OpenSSL {SERIES} comes from conda-forge, and micromamba is not installed; "
                    "install it, or name an OpenSSL with --openssl PREFIX"
                )
            print(f"Installing OpenSSL {SERIES} in {prefix}", file=sys.stderr, flush=True)
            shutil.rmtree(prefix, ignore_errors=True)
            create = "micromamba create --yes --override-channels --channel conda-forge".split()
            capture([*create, "--prefix", prefix, f"openssl={SERIES}"], "cannot install OpenSSL")
            (prefix / "installed").touch()
    return prefix


def openssl_flags(prefix: Path) -> list[str | Path]:
    libraries = sorted(prefix.resolve().glob("lib*/**/libcrypto.so"))
    if not libraries or not (prefix / "include/openssl/evp.h").exists():
        raise Failure(f"{prefix} is no OpenSSL prefix: it needs libcrypto.so and include/openssl")
    search_path: list[str | Path] = ["-Xlinker", "-rpath", "-Xlinker", libraries[0].parent]
    return ["-isystem", prefix / "include", libraries[0], *search_path]


def build_program(program: Path, prefix: Path | None) -> Path:
    """Without a prefix, the peer is the system's OpenSSL. Both sides are shared libraries."""
    library = BUILD / "lib/libxom.so"
    if not library.exists():
        raise Failure(f"{library} is missing; run cmake --build build --target libxom")
    command: list[str | Path] = [
        *("cc", "-O2", "-Wall", "-I", BUILD / "include"),
        *(Path(__file__).with_name("measure.c"), "-o", program),
        *("-L", library.parent, "-lxom", "-Xlinker", "-rpath", "-Xlinker", library.parent),
        *(openssl_flags(prefix) if prefix else ["-lcrypto"]),
    ]
    capture(command, "cannot build the benchmark")
    return program
