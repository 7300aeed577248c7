# SPDX-License-Identifier: MIT
"""Builds a C++ testbench around the RTL engine, with the C model linked in."""

import argparse
import os
from pathlib import Path

from regvault.errors import capture, run_main
from regvault.paths import BUILD, ROOT

SUPPORT = Path(__file__).with_name("hw")
MODEL = ROOT / "hw/model"
SOURCES = [BUILD / "generated/regvault/regvault_isa_pkg.sv", "-F", ROOT / "hw/rtl/sources.f"]


def build(testbench: Path, entries: int, folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    os.environ["CCACHE_CONFIGPATH"] = str(BUILD / "ccache.conf")
    includes = [f"-I{path}" for path in (SUPPORT, MODEL, BUILD / "generated")]
    model = folder.resolve() / "model.o"
    capture(
        ["cc", "-O2", "-r", *includes, *MODEL.glob("*.c"), "-o", model], "cannot build the model"
    )
    flags = [word for flag in (*includes, f"-DENTRIES={entries}") for word in ("-CFLAGS", flag)]
    command: list[str | Path] = [
        *("verilator", "--cc", "--exe", "--build", "--no-timing", "--Mdir", folder, "-o", "bench"),
        *("-MAKEFLAGS", "OBJCACHE=ccache OPT_FAST=-O1", *flags),
        *(*SOURCES, SUPPORT / "engine_ports.sv", "--top-module", "engine_ports"),
        *(f"-GLookasideEntries={entries}", testbench.resolve(), model),
    ]
    capture(command, "cannot build the testbench")
    return folder / "bench"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("testbench", type=Path)
    parser.add_argument("entries", type=int, help="of the lookaside buffer")
    parser.add_argument("folder", type=Path, help="gets the program `bench`")
    args = parser.parse_args()
    build(args.testbench, args.entries, args.folder)
    return 0


if __name__ == "__main__":
    run_main(main)
