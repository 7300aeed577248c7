# SPDX-License-Identifier: MIT
"""Errors that the user can act on, and the one place that prints them."""

import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NoReturn


class Failure(Exception):
    """Shown as one message, without a traceback."""


def capture(command: Sequence[str | Path], what: str, cwd: Path | None = None) -> str:
    """Returns a command's output. If it fails, says `what` failed and shows its last lines."""
    try:
        done = subprocess.run(
            command, cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False
        )
    except FileNotFoundError:
        raise Failure(f"{what}: {command[0]} is not installed") from None
    if done.returncode != 0:
        last_lines = (done.stdout + done.stderr).strip().splitlines()[-12:]
        raise Failure("\n  ".join([f"{what}:", *last_lines]))
    return done.stdout


def run_main(main: Callable[[], int]) -> NoReturn:
    """Runs a program's main function and exits with its status."""
    try:
        sys.exit(main())
    except (Failure, OSError) as failure:
        print(f"regvault: error: {failure}", file=sys.stderr)
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
