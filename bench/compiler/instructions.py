# SPDX-License-Identifier: MIT
"""Counts the instructions that programs execute on the model."""

from pathlib import Path

from programs.plugins import plugin_options
from programs.toolchain import Command
from regvault.errors import Failure


class InstructionCounter:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._plugin = plugin_options(Path(__file__).with_name("count.c"), folder)

    def emulator_options(self) -> Command:
        """Makes each process leave its count in a file of its own."""
        return [*self._plugin, "-D", self._folder / "%d.count"]

    def take(self) -> int:
        """The total since the last call."""
        logs = list(self._folder.glob("*.count"))
        counts = [int(word) for log in logs for word in log.read_text().split()[1:2]]
        if not logs or len(counts) != len(logs):
            raise Failure("the QEMU plugin gave no instruction count")
        for log in logs:
            log.unlink()
        return sum(counts)
