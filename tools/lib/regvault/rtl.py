# SPDX-License-Identifier: MIT
"""Runs a bare-metal program on the simulated SoC of hw/cva6."""

import argparse
import subprocess
from pathlib import Path

from regvault.elf import Program, read_program
from regvault.errors import Failure
from regvault.targets import built_program

RAM_START, RAM_SIZE = 0x8000_0000, 128 << 20
DEFAULT_LATENCY = 30
DEFAULT_MAX_CYCLES = 100_000_000


def count(text: str) -> int:
    if not 0 < int(text) < 1 << 32:
        raise ValueError(text)
    return int(text)


def add_arguments(group: "argparse._ArgumentGroup") -> None:
    option = group.add_argument
    option("--waves", type=Path, metavar="FILE", help="write every signal to an FST file")
    option("--latency", type=count, metavar="CYCLES", help=f"of RAM (default: {DEFAULT_LATENCY})")
    option("--max-cycles", type=count, metavar="N", help=f"default: {DEFAULT_MAX_CYCLES:,}")


def has_options(args: argparse.Namespace) -> bool:
    return bool(args.waves or args.latency or args.max_cycles)


def ram_image(path: str, program: Program) -> bytearray:
    image = bytearray()
    with open(path, "rb") as file:
        for segment in program.segments:
            start = segment.physical_address - RAM_START
            if not 0 <= start <= RAM_SIZE - max(segment.memory_size, segment.file_size):
                raise Failure(
                    f"{path}: a segment at {segment.physical_address:#x} is outside the "
                    f"{RAM_SIZE >> 20} MiB of RAM at {RAM_START:#x}; is it a bare-metal program?"
                )
            image.extend(bytes(max(0, start + segment.file_size - len(image))))
            file.seek(segment.offset)
            image[start : start + segment.file_size] = file.read(segment.file_size)
    return image


def run(command: list[str], args: argparse.Namespace) -> int:
    path, *arguments = command
    program = read_program(path)
    if program.architecture != "riscv64":
        raise Failure(f"{path}: the RTL core runs only RISC-V programs")
    if arguments:
        raise Failure("a bare-metal program takes no arguments; options go before it")
    image = ram_image(path, program)
    if args.waves:
        # Verilator would not say that it cannot.
        args.waves.touch()
    simulator = built_program("regvault-soc-waves" if args.waves else "regvault-soc")
    latency, max_cycles = args.latency or DEFAULT_LATENCY, args.max_cycles or DEFAULT_MAX_CYCLES
    settings = map(str, (program.entry, latency, max_cycles, args.waves or ""))
    return subprocess.run([simulator, *settings], input=image, check=False).returncode
