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
from regvault.guest.kernel import Kernel
from regvault.paths import BUILD
from regvault.targets import build_if_missing, built_program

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
    cpu: str | None = None
    timeout: float = DEFAULT_TIMEOUT_SECONDS
    other_image: Path | None = None
    with_modules: bool = True
    disk: Path | None = None
    qemu_options: Sequence[str | Path] = ()

    def run(self, stdout: BinaryIO, stderr: BinaryIO) -> int:
        """Passes on the command's output as it comes, and returns its exit status."""
        with tempfile.TemporaryDirectory(prefix="regvault-boot-") as scratch:
            folder = Path(scratch)
            self._write_initrd(folder / "initrd")
            if self.disk:
                (folder / "disk").symlink_to(self.disk.resolve())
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

    def _write_initrd(self, initrd: Path) -> None:
        architecture = self.kernel.architecture.debian_name
        write_image(initrd, architecture, self.packages, self.files, self.command)
        if self.with_modules and not self.other_image:
            modules = build_if_missing(self.kernel.modules, f"kernel-{self.kernel.name}")
            with initrd.open("ab") as archives:
                archives.write(modules.read_bytes())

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
        qemu = built_program(f"qemu-system-{architecture.name}")
        image = self.other_image or build_if_missing(
            self.kernel.image, f"kernel-{self.kernel.name}"
        )
        # The image and its unpacked files are in memory together, and the files may fill half.
        memory = BASE_MEMORY_MIB + 4 * ((folder / "initrd").stat().st_size >> 20)
        command: list[str | Path] = [
            *(qemu, "-nodefaults", "-display", "none", "-no-reboot"),
            *("-machine", architecture.machine, "-cpu", self.cpu or architecture.cpu),
            *("-smp", "2", "-m", f"{memory}M"),
            *("-kernel", image.absolute(), "-initrd", "initrd"),
            *("-append", f"console={architecture.serial_port} earlycon panic=-1 rdinit={INIT}"),
            *("-serial", "file:log"),
            # A write then reaches its file before the guest goes on, and so before it powers off.
            *("-global", "virtio-mmio.ioeventfd=off", "-device", "virtio-serial-device"),
        ]
        if architecture.firmware:
            firmware = BUILD / "firmware" / architecture.name / architecture.firmware
            command += ["-bios", build_if_missing(firmware, "firmware")]
        if self.disk:
            command += ["-drive", "if=none,id=disk,format=raw,file=disk"]
            command += ["-device", "virtio-blk-device,drive=disk"]
        for port in ("stdout", "stderr", "status"):
            command += ["-chardev", f"file,id={port},path={port}"]
            command += ["-device", f"virtserialport,chardev={port},name={port}"]
        if not self.command:
            command += ["-chardev", "stdio,id=terminal,signal=off"]
            command += ["-device", "virtconsole,chardev=terminal,name=terminal"]
        if self.icount:
            command += ["-icount", "shift=0,sleep=off"]
        # Last, so that they override ours.
        return [*command, *self.qemu_options]


def _reason_for_stopping(log: Sequence[str]) -> str | None:
    for line in log:
        if panic := re.search(r"Kernel panic - not syncing: (.*)", line):
            return f"the guest kernel panicked: {panic[1]}"
        if refusal := re.search(r"RegVault: cannot start: (.*)", line):
            return f"the hardened kernel cannot start: {refusal[1]}"
    return None


def _failure(log: Sequence[str], reason: str) -> Failure:
    print(*log[-LOG_LINES_SHOWN:], sep="\n", file=sys.stderr)
    return Failure(reason)
