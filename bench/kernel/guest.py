# SPDX-License-Identifier: MIT
"""The guest in which the kernel is measured."""

import io
from collections.abc import Sequence
from pathlib import Path

from regvault.errors import Failure
from regvault.guest.kernel import Kernel
from regvault.guest.machine import Guest

TIMEOUT_SECONDS = 3600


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
        icount=True,
        timeout=TIMEOUT_SECONDS,
        with_modules=False,
        cpu_count=1,
        qemu_options=qemu_options,
    )
    status = guest.run(output, output)
    text = output.getvalue().decode(errors="replace")
    if status != 0:
        raise Failure(f"the benchmark failed on the {kernel.name} kernel:\n{text}")
    return text
