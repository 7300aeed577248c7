# SPDX-License-Identifier: MIT
"""What the commands ask of CMake: its settings, and targets that are not built yet."""

import re
import subprocess
import sys
from pathlib import Path

from regvault.errors import Failure
from regvault.paths import BIN, BUILD, locked

CMAKE_CACHE = BUILD / "CMakeCache.txt"


def cmake_setting(name: str) -> str:
    settings = CMAKE_CACHE.read_text() if CMAKE_CACHE.exists() else ""
    if found := re.search(rf"^{name}:\w+=(.*)$", settings, re.MULTILINE):
        return found[1]
    raise Failure(f"{BUILD} is not configured; run tools/quickstart")


def build_target(target: str) -> None:
    """Has CMake bring `target` up to date, with all that it needs."""
    if not CMAKE_CACHE.exists():
        raise Failure(f"{BUILD} is not configured; run tools/quickstart")
    with locked(BUILD / "on-demand"):
        print(f"regvault: building {target}", file=sys.stderr, flush=True)
        command = ["cmake", "--build", str(BUILD), "--target", target]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=sys.stderr, check=False)
    if done.returncode != 0:
        raise Failure(f"the target '{target}' did not build")


def build_if_missing(product: Path, target: str) -> Path:
    if not product.exists():
        build_target(target)
    if not product.exists():
        raise Failure(f"building the target '{target}' did not produce {product}")
    return product


def built_program(name: str) -> Path:
    """A program of build/bin, which the target of the same name builds."""
    return build_if_missing(BIN / name, name)
