# SPDX-License-Identifier: MIT
"""Programs for this machine that tests and benchmarks run, but that are not installed on it."""

import argparse
import shutil
import sys
from pathlib import Path

from regvault.debian import Archive, host_architecture
from regvault.errors import Failure, capture, run_main
from regvault.paths import CACHE, creating_directory, locked

OPENSSL_SERIES = "4.0"


def newest_openssl() -> Path:
    """Installs it from conda-forge on first use, and returns its prefix."""
    prefix = CACHE / f"openssl-{OPENSSL_SERIES}"
    with locked(prefix):
        if not (prefix / "installed").exists():
            if not shutil.which("micromamba"):
                raise Failure(
                    f"OpenSSL {OPENSSL_SERIES} comes from conda-forge, and micromamba is not "
                    "installed; install it, or name an OpenSSL with --openssl PREFIX"
                )
            print(f"Installing OpenSSL {OPENSSL_SERIES} in {prefix}", file=sys.stderr, flush=True)
            shutil.rmtree(prefix, ignore_errors=True)
            create = [
                "micromamba",
                "create",
                "--yes",
                "--override-channels",
                "--channel=conda-forge",
            ]
            request = f"openssl={OPENSSL_SERIES}"
            capture([*create, "--prefix", prefix, request], "cannot install OpenSSL")
            (prefix / "installed").touch()
    return prefix


def nginx() -> Path:
    """Debian's package, unpacked: installing it would start a server."""
    root = CACHE / "nginx"
    with locked(root):
        if not root.exists():
            (package,) = Archive(None, host_architecture()).download(["nginx"])
            with creating_directory(root) as partial:
                capture(["dpkg-deb", "--extract", package, partial], "cannot unpack nginx")
    return root


def main() -> int:
    programs = {"openssl": newest_openssl, "nginx": nginx}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", choices=programs)
    parser.add_argument("link", type=Path, help="becomes a link to the program's files")
    args = parser.parse_args()
    args.link.symlink_to(programs[args.program]())
    return 0


if __name__ == "__main__":
    run_main(main)
