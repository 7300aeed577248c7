# SPDX-License-Identifier: MIT
"""The guest in which the kernel is measured."""

import io
import tempfile
from collections.abc import Sequence
from pathlib import Path

from programs import toolchain
from programs.plugins import plugin_options
from regvault.errors import Failure, capture
from regvault.guest.kernel import Kernel
from regvault.guest.machine import Guest

HERE = Path(__file__).parent
TIMEOUT_SECONDS = 3600
# An instruction takes 2**SHIFT ns. With less, the second that lat_pipe insists on takes minutes.
SHIFT = 3
INSTRUCTIONS_PER_MICROSECOND = 1000 / 2**SHIFT


def run_script(
    kernel: Kernel,
    lines: Sequence[str],
    packages: Sequence[str],
    files: Sequence[Path],
    qemu_options: Sequence[str | Path] = (),
) -> str:
    """Returns all output. There is one CPU, since --icount charges each one's work to both."""
    output = io.BytesIO()
    guest = Guest(
        kernel,
        ["sh", "-ec", "\n".join(["exec 2>&1", "cd /tmp", *lines])],
        files=files,
        packages=packages,
        timeout=TIMEOUT_SECONDS,
        with_modules=False,
        qemu_options=["-smp", "1", "-icount", f"shift={SHIFT},sleep=off", *qemu_options],
    )
    status = guest.run(output, output)
    text = output.getvalue().decode(errors="replace")
    if status != 0:
        raise Failure(f"the benchmark failed on the {kernel.name} kernel:\n{text}")
    return text


def run_marked(
    kernel: Kernel,
    plugin: str,
    lines: Sequence[str],
    packages: Sequence[str],
    files: Sequence[Path] = (),
) -> tuple[str, str]:
    """Runs a script that signals to a plugin with /mark. Returns the output of each."""
    with tempfile.TemporaryDirectory() as scratch:
        mark, log = Path(scratch, "mark"), Path(scratch, "log")
        compiler = toolchain.clang(kernel.architecture.name)
        capture([*compiler, "-O2", "-static", HERE / "mark.c", "-o", mark], "cannot build mark.c")
        options = [*plugin_options(HERE / plugin, Path(scratch)), "-D", log]
        return run_script(kernel, lines, packages, [mark, *files], options), log.read_text()
