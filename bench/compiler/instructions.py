# SPDX-License-Identifier: MIT
"""Counts the instructions that programs execute on the model."""

import shlex
from pathlib import Path

from programs.toolchain import Command
from regvault.errors import Failure, capture
from regvault.upstream import fetch, manifest
from regvault.upstream.tree import Tree


class InstructionCounter:
    def __init__(self, folder: Path) -> None:
        qemu = manifest.load("qemu")
        tree = Tree(qemu).path if Tree(qemu).path.exists() else fetch.pristine_tree(qemu)
        glib = shlex.split(capture(["pkg-config", "--cflags", "glib-2.0"], "cannot find GLib"))
        self._folder, self._plugin = folder, folder / "count.so"
        source = Path(__file__).with_name("count.c")
        command: Command = ["gcc", "-O2", "-shared", "-fPIC", f"-I{tree}/include/qemu", *glib]
        capture([*command, source, "-o", self._plugin], "cannot build the QEMU plugin")

    def emulator_options(self) -> Command:
        """Makes each process leave its count in a file of its own."""
        plugin = str(self._plugin).replace(",", ",,")
        return ["-plugin", f"file={plugin}", "-d", "plugin", "-D", self._folder / "%d.count"]

    def take(self) -> int:
        """The total since the last call."""
        logs = list(self._folder.glob("*.count"))
        counts = [int(word) for log in logs for word in log.read_text().split()[1:2]]
        if not logs or len(counts) != len(logs):
            raise Failure("the QEMU plugin gave no instruction count")
        for log in logs:
            log.unlink()
        return sum(counts)
