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
from regvault.guest.architecture import ARCHITECTURES
from regvault.guest.kernel import VARIANTS, Kernel
from regvault.guest.machine import DEFAULT_TIMEOUT_SECONDS, Guest


def add_arguments(parser: argparse.ArgumentParser) -> None:
    option = parser.add_argument
    option("--arch", required=True, choices=ARCHITECTURES)
    kernel = parser.add_mutually_exclusive_group().add_argument
    kernel("--plain", action="store_true", help="boot the kernel that has no protection")
    kernel("--variant", choices=VARIANTS, help="boot another kernel of this build")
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
    option("--disk", type=Path, metavar="IMAGE", help="attach a raw disk image as /dev/vda")
    option("--cpu", metavar="SPEC", help="replace QEMU's -cpu")
    option(
        "--qemu",
        action="append",
        default=[],
        metavar="ARG",
        help="pass one argument to QEMU, as in --qemu=-smp --qemu=4; paths must be absolute",
    )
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
    if args.kernel and not args.kernel.is_file():
        raise Failure(f"cannot boot {args.kernel}: no such file")
    if args.disk and not args.disk.is_file():
        problem = "not a regular file" if args.disk.exists() else "no such file"
        raise Failure(f"cannot attach {args.disk}: {problem}")
    variant = args.variant or ("plain" if args.plain else "hardened")
    guest = Guest(
        Kernel(ARCHITECTURES[args.arch], variant),
        command=args.command or piped_script(),
        files=args.add,
        packages=args.package,
        icount=args.icount,
        cpu=args.cpu,
        timeout=args.timeout,
        other_image=args.kernel,
        disk=args.disk,
        qemu_options=args.qemu,
    )
    # Unwind on these too, so that QEMU does not outlive this process.
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda received, _frame: sys.exit(128 + received))
    return guest.run(sys.stdout.buffer, sys.stderr.buffer)
