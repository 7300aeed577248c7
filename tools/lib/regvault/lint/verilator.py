# SPDX-License-Identifier: MIT
"""Lints the SoC with every warning on, and reports those that are in the given files."""

import re
import subprocess
from pathlib import Path

from regvault.paths import BUILD, ROOT

ENGINE: list[str | Path] = [
    *(BUILD / "generated/regvault/regvault_isa_pkg.sv", "-F", ROOT / "hw/rtl/sources.f"),
    *(ROOT / "test/support/hw/engine_ports.sv", "--top-module", "engine_ports"),
]
DESIGNS: list[list[str | Path]] = [
    ["-f", BUILD / "hw/cva6/soc.f", "--top-module", "regvault_soc", "--unroll-count", "256"],
    *([*ENGINE, f"-GLookasideEntries={entries}"] for entries in (0, 1, 64)),
]


def verilator(sources: list[Path]) -> bool:
    clean = True
    for design in DESIGNS if sources else []:
        command = ["verilator", "--lint-only", "-Wall", "-Wno-fatal", "--no-timing", *design]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        for message in re.split(r"^(?=%)", done.stderr, flags=re.MULTILINE):
            place = re.match(r"%\S+ ([^:]+):\d+:", message)
            if done.returncode or (place and Path(place[1]).resolve() in sources):
                print(message, end="")
                clean = False
    return clean
