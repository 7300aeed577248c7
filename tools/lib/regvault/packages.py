# SPDX-License-Identifier: MIT
"""Checks for, or installs, the Debian packages that the build needs."""

import argparse
import os
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from regvault.errors import Failure, capture, run_main
from regvault.paths import ROOT, read_list


def installed_versions() -> dict[str, str]:
    listing = capture(
        ["dpkg-query", "--show", "--showformat=${db:Status-Status} ${Package} ${Version}\n"],
        "RegVault builds on Debian 12; cannot list the installed packages",
    )
    rows = (line.split() for line in listing.splitlines())
    return {row[1]: row[2] for row in rows if row[0] == "installed"}


def install(packages: Sequence[str]) -> None:
    as_root = [] if os.geteuid() == 0 else ["sudo"]
    if as_root and not shutil.which("sudo"):
        raise Failure(f"ask root to run: apt-get install {' '.join(packages)}")
    print(f"Installing {' '.join(packages)}", flush=True)
    apt = [*as_root, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    # A broken third-party source fails the update, and need not stop the installation.
    subprocess.run([*apt, "update"], check=False)
    capture([*apt, "install", "--no-install-recommends", *packages], "cannot install packages")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--install", action="store_true", help="install what is missing")
    parser.add_argument("list", nargs="?", type=Path, default=ROOT / "cmake" / "packages.txt")
    args = parser.parse_args()
    installed = installed_versions()
    missing = [package for package in read_list(args.list) if package not in installed]
    if missing and args.install:
        install(missing)
    elif missing:
        names = " ".join(missing)
        raise Failure(f"missing packages: {names}. Run tools/quickstart or apt-get install them")
    return 0


if __name__ == "__main__":
    run_main(main)
