# SPDX-License-Identifier: MIT
"""Runs a static x86-64 program on an emulated CPU with AVX-512 and VAES, which QEMU lacks.

usage: python -m bochs PROGRAM < INPUT
"""

import os
import re
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

from regvault.errors import Failure, capture, run_main

HERE = Path(__file__).parent
# As layout.h has them.
MEMORY_MIB, DISK_LIMIT = 256, 127 << 20
TIME_LIMIT = 1200
CYLINDER = 16 * 63 * 512
CONFIGURATION = f"""
cpu: model=tigerlake, reset_on_triple_fault=0
memory: guest={MEMORY_MIB}, host={MEMORY_MIB}
romimage: file=rom
ata0-master: type=disk, mode=flat, path=disk
display_library: term
sound: driver=dummy
port_e9_hack: enabled=1
panic: action=fatal
log: log
"""


def build_rom(folder: Path) -> None:
    bare = ["-ffreestanding", "-nostdlib", "-static", "-fno-pic", "-mgeneral-regs-only"]
    raw = ["-fuse-ld=lld", "-Wl,--oformat=binary,--build-id=none,-e0", f"-T{HERE / 'rom.ld'}"]
    sources = [HERE / "start.S", HERE / "kernel.c"]
    capture(["clang", "-O1", *bare, *raw, *sources, "-o", folder / "rom"], "building the ROM")


def write_disk(path: Path, program: bytes, standard_input: bytes) -> None:
    contents = struct.pack("<QQ", len(program), len(standard_input)) + program + standard_input
    if len(contents) > DISK_LIMIT:
        raise Failure(f"the program and its input exceed {DISK_LIMIT >> 20} MiB")
    path.write_bytes(contents + bytes(-len(contents) % CYLINDER))


def run_bochs(folder: Path) -> str:
    (folder / "bochsrc").write_text(CONFIGURATION)
    # Debian's build starts in its debugger. Its exit status is 1 however the guest ends.
    (folder / "commands").write_text("continue\nquit\n")
    try:
        return subprocess.run(
            ["bochs", "-f", "bochsrc", "-rc", "commands"],
            cwd=folder,
            env=os.environ | {"TERM": "dumb"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
            timeout=TIME_LIMIT,
            check=False,
        ).stdout
    except subprocess.TimeoutExpired:
        raise Failure(f"the guest was still running after {TIME_LIMIT} s") from None


def main() -> int:
    if len(sys.argv) != 2:
        raise Failure("usage: python -m bochs PROGRAM < INPUT")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        build_rom(folder)
        write_disk(folder / "disk", Path(sys.argv[1]).read_bytes(), sys.stdin.buffer.read())
        console = run_bochs(folder)
        if ended := re.search(r"\[start\]\n(.*)\[exit (\d)\]\n", console, re.DOTALL):
            print(ended[1], end="")
            return int(ended[2])
        raise Failure(f"the guest faulted:\n{console}{(folder / 'log').read_text()[-3000:]}")


run_main(main)
