# SPDX-License-Identifier: MIT
"""Runs one guest on QEMU, from power-on to its command's exit status."""

import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from regvault.errors import Failure
from regvault.guest.image import INIT, write_image
from regvault.guest.kernel import Kernel, build_if_missing
from regvault.paths import BIN, BUILD

DEFAULT_CPU = "rv64,xregvault=on,zkr=on"
DEFAULT_TIMEOUT_SECONDS = 900
BASE_MEMORY_MIB = 512
POLL_SECONDS = 0.02
LOG_LINES_SHOWN = 100


@dataclass(frozen=True)
class Guest:
    kernel: Kernel
    command: Sequence[str] = ()
    files: Sequence[Path] = ()
    packages: Sequence[str] = ()
    icount: bool = False
    cpu: str = DEFAULT_CPU
    timeout: float = DEFAULT_TIMEOUT_SECONDS
    other_image: Path | None = None

    def run(self, stdout: BinaryIO, stderr: BinaryIO) -> int:
        """Passes on the command's output as it comes, and returns its exit status."""
        with tempfile.TemporaryDirectory(prefix="regvault-boot-") as scratch:
            folder = Path(scratch)
            architecture = self.kernel.architecture
            write_image(folder / "initrd", architecture, self.packages, self.files, self.command)
            for channel in ("log", "stdout", "stderr", "status"):
                (folder / channel).touch()
            finished = self._supervise(folder, {"stdout": stdout, "stderr": stderr})

            log = (folder / "log").read_text(errors="replace").splitlines()
            if not finished:
                raise _failure(log, f"the guest did not finish in {self.timeout:g} seconds")
            if reason := _reason_for_stopping(log):
                raise _failure(log, reason)
            status = (folder / "status").read_text().strip()
            if not status.isdecimal():
                raise _failure(log, "the guest stopped before its command ended")
            return int(status)

    def _supervise(self, folder: Path, sinks: dict[str, BinaryIO]) -> bool:
        """Runs QEMU to its end, or returns False at the time limit.

        QEMU writes to files, which never block: at power-off it drops what a pipe has not taken.
        """
        command = self._qemu_command(folder)
        deadline = time.monotonic() + self.timeout if self.command and self.timeout else None
        with ExitStack() as stack:
            sources = {name: stack.enter_context((folder / name).open("rb")) for name in sinks}
            qemu = stack.enter_context(
                subprocess.Popen(
                    command,
                    cwd=folder,
                    stdin=subprocess.DEVNULL if self.command else None,
                    stderr=stack.enter_context((folder / "qemu-errors").open("wb")),
                )
            )
            stack.callback(qemu.terminate)
            while True:
                returncode = qemu.poll()
                for name, sink in sinks.items():
                    shutil.copyfileobj(sources[name], sink)
                    sink.flush()
                if returncode is not None:
                    break
                if deadline and time.monotonic() > deadline:
                    return False
                time.sleep(POLL_SECONDS)
        errors = (folder / "qemu-errors").read_text(errors="replace").strip()
        if returncode != 0 and errors:
            raise Failure(f"QEMU failed: {errors}")
        return True

    def _qemu_command(self, folder: Path) -> list[str | Path]:
        """Channels are named relative to `folder`: QEMU would split a path at its commas."""
        architecture = self.kernel.architecture
        qemu = build_if_missing(BIN / f"qemu-system-{architecture}", "qemu")
        firmware = build_if_missing(
            BUILD / "firmware" / architecture / "fw_dynamic.bin", "firmware"
        )
        image = self.other_image or build_if_missing(
            self.kernel.image, f"kernel-{self.kernel.name}"
        )
        # The image and its unpacked files are in memory together, and the files may fill half.
        memory = BASE_MEMORY_MIB + 4 * ((folder / "initrd").stat().st_size >> 20)
        command: list[str | Path] = [
            *(qemu, "-nodefaults", "-display", "none", "-no-reboot"),
            *("-machine", "virt", "-cpu", self.cpu, "-smp", "2", "-m", f"{memory}M"),
            *("-bios", firmware, "-kernel", image.absolute(), "-initrd", "initrd"),
            *("-append", f"console=ttyS0 earlycon panic=-1 rdinit={INIT}", "-serial", "file:log"),
            # A write then reaches its file before the guest goes on, and so before it powers off.
            *("-global", "virtio-mmio.ioeventfd=off", "-device", "virtio-serial-device"),
        ]
        for port in ("stdout", "stderr", "status"):
            command += ["-chardev", f"file,id={port},path={port}"]
            command += ["-device", f"virtserialport,chardev={port},name={port}"]
        if not self.command:
            command += ["-chardev", "stdio,id=terminal,signal=off"]
            command += ["-device", "virtconsole,chardev=terminal,name=terminal"]
        if self.icount:
            command += ["-icount", "shift=0,sleep=off"]
        return command


def _reason_for_stopping(log: Sequence[str]) -> str | None:
    for line in log:
        if panic := re.search(r"Kernel panic - not syncing: (.*)", line):
            return f"the guest kernel panicked: {panic[1]}"
        if refusal := re.match(r"RegVault: cannot start: (.*)", line):
            return f"the hardened kernel cannot start: {refusal[1]}"
    return None


def _failure(log: Sequence[str], reason: str) -> Failure:
    print(*log[-LOG_LINES_SHOWN:], sep="\n", file=sys.stderr)
    return Failure(reason)
