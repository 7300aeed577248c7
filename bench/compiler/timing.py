# SPDX-License-Identifier: MIT
"""Compares the CPU time of commands, on a machine that need not be quiet."""

import os
import shlex
import subprocess
from collections.abc import Sequence

from programs.toolchain import Command
from regvault.errors import Failure


def race(commands: Sequence[Command]) -> list[float]:
    """Each command's user and system time, in seconds.

    They run at once on one CPU and take turns every few milliseconds, so a change of clock speed
    or a busy neighbour slows them all alike.
    """
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(allowed)})
    try:
        processes = [subprocess.Popen(command) for command in commands]
    finally:
        os.sched_setaffinity(0, allowed)
    seconds = []
    for process in processes:
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        seconds.append(usage.ru_utime + usage.ru_stime)
    for command, process in zip(commands, processes, strict=True):
        if process.returncode != 0:
            raise Failure(f"this failed: {shlex.join(map(str, command))}")
    return seconds
