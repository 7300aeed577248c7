# SPDX-License-Identifier: MIT
"""Builds the measuring program against one OpenSSL."""

from pathlib import Path

from regvault.errors import Failure, capture
from regvault.paths import BUILD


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
