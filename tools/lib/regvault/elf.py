# SPDX-License-Identifier: MIT
"""What it takes to start a linked program."""

import os
import struct
from dataclasses import dataclass

from regvault.errors import Failure

ELF64_LITTLE_ENDIAN = b"\x7fELF\x02\x01"
ELF_HEADER = struct.Struct("<16xHH4xQQ14xHH6x")
PROGRAM_HEADER = struct.Struct("<I4xQ8xQQQ")
ET_EXEC, ET_DYN, PT_LOAD, PT_INTERP = 2, 3, 1, 3
ARCHITECTURES = {243: "riscv64", 183: "aarch64"}


@dataclass(frozen=True)
class Segment:
    offset: int
    physical_address: int
    file_size: int
    memory_size: int


@dataclass(frozen=True)
class Program:
    architecture: str
    entry: int
    segments: list[Segment]
    loader: str | None


def read_program(path: str) -> Program:
    if not os.path.isfile(path):
        raise Failure(f"{path}: {'not a file' if os.path.exists(path) else 'no such file'}")
    with open(path, "rb") as file:
        header = file.read(ELF_HEADER.size)
        if not header.startswith(ELF64_LITTLE_ENDIAN) or len(header) < ELF_HEADER.size:
            raise Failure(f"{path}: not a 64-bit little-endian ELF file")
        kind, machine, entry, table, entry_size, entries = ELF_HEADER.unpack(header)
        if machine not in ARCHITECTURES:
            raise Failure(f"{path}: built for neither riscv64 nor aarch64")
        if kind not in (ET_EXEC, ET_DYN):
            raise Failure(f"{path}: not a linked program")

        def seek(offset: int, size: int) -> None:
            if offset + size > os.fstat(file.fileno()).st_size:
                raise Failure(f"{path}: the file is truncated")
            file.seek(offset)

        segments, loader = [], None
        for index in range(entries):
            seek(table + index * entry_size, PROGRAM_HEADER.size)
            segment_type, *fields = PROGRAM_HEADER.unpack(file.read(PROGRAM_HEADER.size))
            segment = Segment(*fields)
            if segment_type in (PT_LOAD, PT_INTERP) and segment.file_size:
                seek(segment.offset, segment.file_size)
            if segment_type == PT_LOAD:
                segments.append(segment)
            elif segment_type == PT_INTERP:
                loader = os.fsdecode(file.read(segment.file_size).partition(b"\0")[0])
    return Program(ARCHITECTURES[machine], entry, segments, loader)
