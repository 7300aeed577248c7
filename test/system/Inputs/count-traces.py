# SPDX-License-Identifier: MIT
"""Usage: count-traces.py ARCH MODULE DRIVER... Prints how many different traces each one has."""

import sys
from pathlib import Path

from programs.plugins import plugin_options
from regvault.guest.architecture import ARCHITECTURES
from regvault.guest.kernel import Kernel
from regvault.guest.machine import Guest

module, drivers = Path(sys.argv[2]), sys.argv[3:]
log = module.with_name("digests")
plugin = plugin_options(Path(__file__).with_name("trace-digest.c"), module.parent)
script = 'for driver; do insmod traces.ko driver="$driver"; rmmod traces; done'
guest = Guest(
    Kernel(ARCHITECTURES[sys.argv[1]], "hardened"),
    ["sh", "-ec", script, "-", *drivers],
    files=[module],
    cpu_count=1,
    qemu_options=[*plugin, "-D", log],
)
if status := guest.run(sys.stdout.buffer, sys.stderr.buffer):
    sys.exit(status)
digests = log.read_text().split()
runs = len(digests) // len(drivers)
for index, driver in enumerate(drivers):
    print(f"{driver}: {len(set(digests[index * runs :][:runs]))} different in {runs}")
