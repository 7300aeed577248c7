# SPDX-License-Identifier: MIT
"""Runs the compiler, and runs what it built."""

import resource
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from regvault.commands.run import emulator_command
from regvault.errors import Failure
from regvault.paths import BIN, BUILD

ARCHITECTURES = ("riscv64", "aarch64")
WORK = BUILD / "programs"
HARDEN = "-fsanitize=regvault"
VERIFY = ("-mllvm", "-verify-machineinstrs")
# Threads cost a small link more than they save.
LINK = ("-fuse-ld=lld", "-Wl,--threads=1")
# CPU time decides, so that a busy machine fails nothing. The other limit is for sleepers.
CPU_SECONDS = 600
WALL_SECONDS = 3600

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Finished:
    status: int
    output: bytes
    errors: str

    @property
    def ending(self) -> str:
        return f"exit {self.status}" if self.status >= 0 else signal.Signals(-self.status).name


def clang(architecture: str) -> list[str | Path]:
    return [tool("clang"), f"--target={architecture}-linux-gnu"]


def tool(name: str) -> Path:
    if not (BIN / name).exists():
        raise Failure(f"{BIN / name} is missing; build it with `cmake --build build`")
    return BIN / name


def identity() -> str:
    """Changes whenever the compiler or the linker is rebuilt."""
    files = [tool(name).stat() for name in ("clang", "ld.lld")]
    return " ".join(f"{file.st_size}@{file.st_mtime_ns}" for file in files)


def execute(command: Command, folder: Path, cpu_seconds: int = CPU_SECONDS) -> Finished:
    with subprocess.Popen(
        command,
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as process:
        with suppress(ProcessLookupError):
            resource.prlimit(process.pid, resource.RLIMIT_CPU, (cpu_seconds, cpu_seconds))
            resource.prlimit(process.pid, resource.RLIMIT_CORE, (0, 0))
        try:
            output, errors = process.communicate(timeout=WALL_SECONDS)
        except subprocess.TimeoutExpired:
            process.kill()
            output, errors = process.communicate()
    return Finished(process.returncode, output, errors.decode(errors="replace"))


def on_model(program: Path, emulator_options: Command = ()) -> list[str | Path]:
    """The command that `regvault run` would execute."""
    return [*emulator_command(str(program)), *emulator_options, "--", program]
