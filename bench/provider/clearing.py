# SPDX-License-Identifier: MIT
"""What the kernel driver and the hypervisor add to a call, in a guest's instructions."""

import re
from dataclasses import dataclass

from regvault.errors import Failure, capture
from regvault.guest.architecture import ARCHITECTURES
from regvault.guest.kernel import Kernel
from regvault.paths import BUILD, ROOT
from regvault.targets import built_program

NESTED = ROOT / "test/xom/kernel/Inputs/nested.sh"


@dataclass
class Cost:
    enforcement: str
    call: int
    faulting_call: int


def measure_costs(architecture: str) -> list[Cost]:
    """Without the driver first."""
    options = ["--plain", "--icount", "--add", str(BUILD / "test/xom" / architecture / "cost")]
    script = "mv /dev/xom /dev/hidden && cost && mv /dev/hidden /dev/xom && cost"
    if architecture == "riscv64":
        image = Kernel(ARCHITECTURES[architecture], "plain").image
        options += ["--package", "qemu-system-riscv", "--add", str(image), "--add", str(NESTED)]
        script += f" && sh {NESTED.name} 1 cost"
    boot = [str(built_program("regvault")), "boot", "--arch", architecture]
    output = capture([*boot, *options, "--", "sh", "-c", script], "cannot measure clearing")
    rows = re.findall(r"^cost: (.*): (\d+) (\d+)$", output, re.MULTILINE)
    if len(rows) != script.count(" cost"):
        raise Failure(f"a measurement of clearing is missing:\n{output}")
    return [Cost(name, int(call), int(faulting)) for name, call, faulting in rows]
