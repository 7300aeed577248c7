# SPDX-License-Identifier: MIT
"""Runs a static program, linked with handler.c, and clears each call of a stub over and over:
before its first instruction, then before its second, and so on until it gets to return."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from programs.plugins import plugin_options

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument(
    "--step",
    type=int,
    default=1,
    help="clear at every STEPth instruction; N instructions cost N*N/STEP/2",
)
parser.add_argument(
    "--unnoticed", action="store_true", help="the control: hide each clear from the caller"
)
parser.add_argument("arch", choices=["aarch64", "riscv64"])
parser.add_argument("command", nargs=argparse.REMAINDER)
options = parser.parse_args()
settings = {"CLEARING_STEP": str(options.step), "CLEARING_UNNOTICED": str(int(options.unnoticed))}

with tempfile.TemporaryDirectory() as folder:
    plugin = plugin_options(Path(__file__).with_name("interrupter.c"), Path(folder))
    emulator = [f"qemu-{options.arch}", "-cpu", "max", "-one-insn-per-tb"]
    result = subprocess.run(
        [*emulator, *plugin, *options.command],
        env=os.environ | settings,
        check=False,
    )
sys.exit(result.returncode)
