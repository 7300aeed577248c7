# SPDX-License-Identifier: MIT
"""Run a RISC-V or AArch64 Linux program on the RegVault CPU model.

The program gets fresh random keys. Its input, output and exit status are this command's.
With --rtl, a bare-metal RISC-V program runs on the RTL core instead, and its cycles are counted.
"""

import argparse
import os
import signal
from pathlib import Path

from regvault import rtl
from regvault.elf import read_program
from regvault.errors import Failure
from regvault.targets import built_program

CPUS = {"riscv64": "max,xregvault=on", "aarch64": "max,regvault=on"}


def emulator_command(program: str) -> list[str]:
    elf = read_program(program)
    if not os.access(program, os.X_OK):
        raise Failure(f"{program}: no execute permission")
    command = [str(built_program(f"qemu-{elf.architecture}")), "-cpu", CPUS[elf.architecture]]
    if elf.loader is not None:
        libraries = f"/usr/{elf.architecture}-linux-gnu"
        if not Path(libraries + elf.loader).exists():
            raise Failure(
                f"{program}: its loader {elf.loader} is not in {libraries}; link with -static"
            )
        command += ["-L", libraries]
    return command


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [-h] [--rtl [OPTION...]] PROGRAM [ARG...]"
    parser.add_argument("--rtl", action="store_true", help="use the RTL core")
    rtl.add_arguments(parser.add_argument_group("with --rtl"))
    # One list, because argparse would take a "--" after PROGRAM away from the program.
    parser.add_argument(
        "command", nargs=argparse.REMAINDER, metavar="PROGRAM", help="a path, then its arguments"
    )


def run(args: argparse.Namespace) -> int:
    command = args.command[1:] if args.command[:1] == ["--"] else args.command
    if not command:
        raise Failure("no program given; usage: regvault run PROGRAM [ARG...]")
    if args.rtl:
        return rtl.run(command, args)
    if rtl.has_options(args):
        raise Failure("--waves, --latency and --max-cycles need --rtl")
    emulator = emulator_command(command[0])
    # Python ignores these two, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(emulator[0], [*emulator, "--", *command])
