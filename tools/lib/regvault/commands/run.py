# SPDX-License-Identifier: MIT
"""Run a RISC-V or AArch64 Linux program on the RegVault CPU model.

The program gets fresh random keys. Its input, output and exit status are this command's.
"""

import argparse
import os
import signal
import struct
from dataclasses import dataclass
from pathlib import Path

from regvault.errors import Failure
from regvault.targets import built_program

ELF64_LITTLE_ENDIAN = b"\x7fELF\x02\x01"
ELF_HEADER = struct.Struct("<16xHH12xQ14xHH6x")
PROGRAM_HEADER = struct.Struct("<I4xQ16xQ")
ET_EXEC, ET_DYN, PT_INTERP = 2, 3, 3


@dataclass(frozen=True)
class Model:
    architecture: str
    cpu: str


MODELS_BY_ELF_MACHINE = {
    243: Model("riscv64", "max,xregvault=on"),
    183: Model("aarch64", "max,regvault=on"),
}


def inspect(program: str) -> tuple[Model, str | None]:
    """The model that runs `program`, and its dynamic loader if it has one."""
    if not os.path.isfile(program):
        raise Failure(f"{program}: {'not a file' if os.path.exists(program) else 'no such file'}")
    with open(program, "rb") as file:
        header = file.read(ELF_HEADER.size)
        if not header.startswith(ELF64_LITTLE_ENDIAN) or len(header) < ELF_HEADER.size:
            raise Failure(f"{program}: not a 64-bit little-endian ELF file")
        kind, machine, table, entry_size, entries = ELF_HEADER.unpack(header)
        if machine not in MODELS_BY_ELF_MACHINE:
            raise Failure(f"{program}: built for neither riscv64 nor aarch64")
        if kind not in (ET_EXEC, ET_DYN):
            raise Failure(f"{program}: not a linked program")

        file_size = os.fstat(file.fileno()).st_size

        def read(offset: int, size: int) -> bytes:
            if offset + size > file_size:
                raise Failure(f"{program}: the file is truncated")
            file.seek(offset)
            return file.read(size)

        loader = None
        for index in range(entries):
            entry = read(table + index * entry_size, PROGRAM_HEADER.size)
            segment_type, offset, size = PROGRAM_HEADER.unpack(entry)
            if segment_type == PT_INTERP:
                loader = os.fsdecode(read(offset, size).partition(b"\0")[0])
    return MODELS_BY_ELF_MACHINE[machine], loader


def emulator_command(program: str) -> list[str]:
    model, loader = inspect(program)
    if not os.access(program, os.X_OK):
        raise Failure(f"{program}: no execute permission")
    command = [str(built_program(f"qemu-{model.architecture}")), "-cpu", model.cpu]
    if loader is not None:
        libraries = f"/usr/{model.architecture}-linux-gnu"
        if not Path(libraries + loader).exists():
            raise Failure(
                f"{program}: its loader {loader} is not in {libraries}; link with -static"
            )
        command += ["-L", libraries]
    return command


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [-h] PROGRAM [ARG...]"
    # One list, because argparse would take a "--" after PROGRAM away from the program.
    parser.add_argument(
        "command", nargs=argparse.REMAINDER, metavar="PROGRAM", help="a path, then its arguments"
    )


def run(args: argparse.Namespace) -> int:
    command = args.command[1:] if args.command[:1] == ["--"] else args.command
    if not command:
        raise Failure("no program given; usage: regvault run PROGRAM [ARG...]")
    emulator = emulator_command(command[0])
    # Python ignores these two, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(emulator[0], [*emulator, "--", *command])
