# SPDX-License-Identifier: MIT
"""Hit ratios of a lookaside buffer, under the stress-ng loads that are closest to UnixBench's."""

from kernel.guest import run_marked
from regvault.errors import Failure
from regvault.guest.kernel import Kernel

ENTRIES = (8, 16, 32, 64)
# UnixBench's name for each load. Its shell scripts have no match.
LOADS = {
    "dhrystone": "--str 1 --str-ops 2000",
    "whetstone": "--cpu 1 --cpu-method trig --cpu-ops 40",
    "execl": "--exec 1 --exec-max 1 --exec-no-pthread --exec-fork-method fork --exec-ops 20",
    "file copy": "--hdd 1 --hdd-bytes 1M --hdd-write-size 1K --hdd-ops 40000",
    "pipe throughput": "--pipe 1 --pipe-data-size 512 --pipe-ops 20000",
    "context switching": "--switch 1 --switch-ops 10000",
    "process creation": "--fork 1 --fork-ops 300",
    "system calls": "--get 1 --get-ops 500",
}


def measure(kernel: Kernel) -> dict[str, list[float]]:
    """For each load, the percentage of the kernel's cipher instructions that hit, by size."""
    # The exec stressor refuses to run as root.
    lines = [f"su nobody -c 'set -e; /mark; stress-ng {load}; /mark'" for load in LOADS.values()]
    output, log = run_marked(kernel, "hit_ratio.c", lines, ["stress-ng"])
    if output.count("passed: 1:") != len(LOADS):
        raise Failure(f"stress-ng did not run every load:\n{output}")

    rows = [[int(word) for word in line.split()] for line in log.splitlines()]
    if [row[0] for row in rows] != [*ENTRIES] * len(LOADS):
        raise Failure("the QEMU plugin did not measure each load")
    if any(stale or not lookups for _, lookups, _, stale in rows):
        raise Failure("the QEMU plugin's buffers disagree with the CPU, or were never used")
    ratios = (100 * hits / lookups for _, lookups, hits, _ in rows)
    return {name: [next(ratios) for _ in ENTRIES] for name in LOADS}
