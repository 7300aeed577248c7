# SPDX-License-Identifier: MIT
"""What differs between the guests' architectures."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Architecture:
    name: str
    kbuild_name: str
    debian_name: str
    machine: str
    cpu: str
    serial_port: str
    firmware: str | None = None
    make_options: tuple[str, ...] = ()


RISCV64 = Architecture(
    name="riscv64",
    kbuild_name="riscv",
    debian_name="riscv64",
    machine="virt",
    cpu="rv64,xregvault=on,zkr=on",
    serial_port="ttyS0",
    firmware="fw_dynamic.bin",
    # Kbuild's -Wa,-mno-relax has no effect on Clang, and the loader refuses a relaxable module.
    make_options=("AFLAGS_MODULE=-mno-relax",),
)
AARCH64 = Architecture(
    name="aarch64",
    kbuild_name="arm64",
    debian_name="arm64",
    machine="virt,gic-version=3",
    # Debian signs every return address, and QEMU is slow at the architected algorithm.
    cpu="max,regvault=on,pauth-impdef=on",
    serial_port="ttyAMA0",
)
ARCHITECTURES = {architecture.name: architecture for architecture in (RISCV64, AARCH64)}
