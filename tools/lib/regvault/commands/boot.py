# SPDX-License-Identifier: MIT
"""Boot Linux on the model, and run a command or a shell in it.

Prints only the command's output and exits with its status. After a panic or a time-out it shows
the kernel log and fails.
"""

import argparse
import math
import os
import signal
import sys
from pathlib import Path

from regvault.errors import Failure
from regvault.guest.kernel import Kernel
from regvault.guest.machine import DEFAULT_CPU, DEFAULT_TIMEOUT_SECONDS, Guest


def add_arguments(parser: argparse.ArgumentParser) -> None:
    option = parser.add_argument
    option("--arch", required=True, choices=["riscv64", "aarch64"])
    kernel = parser.add_mutually_exclusive_group().add_argument
    kernel("--plain", action="store_true", help="boot the kernel that has no protection")
    kernel("--kernel", type=Path, metavar="IMAGE", help="boot a kernel of your own")
    option("--icount", action="store_true", help="make the guest's clock count instructions")
    option(
        "--add",
        action="append",
        default=[],
        type=Path,
        metavar="FILE",
        help="put a file or a folder in the guest's /",
    )
    option(
        "--package",
        action="append",
        default=[],
        metavar="NAME",
        help="unpack a Debian 13 package and its dependencies in the guest",
    )
    option("--cpu", default=DEFAULT_CPU, help="QEMU's -cpu (default: %(default)s)")
    option(
        "--timeout",
        default=DEFAULT_TIMEOUT_SECONDS,
        type=seconds,
        metavar="SECONDS",
        help="time limit for a command; 0 for none (default: %(default)s)",
    )
    option("command", nargs="*", metavar="-- COMMAND", help="without one, you get a shell")


def seconds(text: str) -> float:
    value = float(text)
    if not 0 <= value < math.inf:
        raise ValueError(text)
    return value


def piped_script() -> list[str]:
    """A guest's terminal has no end of input, so a shell that reads a pipe is run as a command."""
    if sys.stdin.isatty():
        return []
    return ["sh", "-c", os.fsdecode(sys.stdin.buffer.read())]


def run(args: argparse.Namespace) -> int:
    if args.arch != "riscv64":
        raise Failure(f"the {args.arch} kernel is not available yet; use --arch riscv64")
    if args.kernel and not args.kernel.is_file():
        raise Failure(f"cannot boot {args.kernel}: no such file")
    guest = Guest(
        Kernel(args.arch, hardened=not args.plain),
        command=args.command or piped_script(),
        files=args.add,
        packages=args.package,
        icount=args.icount,
        cpu=args.cpu,
        timeout=args.timeout,
        other_image=args.kernel,
    )
    # Unwind on these too, so that QEMU does not outlive this process.
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda received, _frame: sys.exit(128 + received))
    return guest.run(sys.stdout.buffer, sys.stderr.buffer)
