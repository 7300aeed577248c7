# SPDX-License-Identifier: MIT
"""The guest kernels: where each variant is, and how it is built."""

import argparse
import hashlib
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from regvault.errors import Failure, capture, run_main
from regvault.paths import BUILD, ROOT, locked, write_if_changed

SOURCE = BUILD / "src" / "linux"
CONFIGS = ROOT / "kernel-integration" / "linux" / "configs"


@dataclass(frozen=True)
class Kernel:
    architecture: str
    hardened: bool

    @property
    def name(self) -> str:
        return self.architecture if self.hardened else f"{self.architecture}-plain"

    @property
    def directory(self) -> Path:
        return BUILD / "linux" / self.name

    @property
    def image(self) -> Path:
        """A copy that appears whole, so that an interrupted build is never booted."""
        return self.directory / "Image"

    def build(self, tools: Path) -> None:
        """Brings the kernel up to date, using the LLVM tools in that folder."""
        toolchain = _digest(tools / "clang", tools / "ld.lld")
        make = [
            *("make", "--no-print-directory", "-C", str(SOURCE), f"O={self.directory}"),
            *("ARCH=riscv", f"LLVM={tools}/", f"CC=ccache {tools}/clang"),
            *("HOSTCC=cc", "HOSTCXX=c++", "KBUILD_BUILD_USER=regvault", "KBUILD_BUILD_HOST=build"),
        ]
        os.environ["CCACHE_COMPILERCHECK"] = f"string:{toolchain}"
        with locked(self.directory):
            self._configure(make)
            self._outdate_objects_unless_built_by(toolchain)
            jobs = f"-j{len(os.sched_getaffinity(0)) + 1}"
            if subprocess.run([*make, jobs, "Image", "modules"], check=False).returncode != 0:
                raise Failure(f"the {self.name} kernel did not build")
            write_if_changed(self.image, (self.directory / "arch/riscv/boot/Image").read_bytes())

    def _configure(self, make: list[str]) -> None:
        fragments = ["guest", self.architecture, *(["hardened"] if self.hardened else [])]
        wanted = "".join((CONFIGS / f"{name}.config").read_text() for name in fragments)
        request = self.directory / "wanted.config"
        write_if_changed(request, wanted.encode())
        capture(
            [*make, f"KCONFIG_ALLCONFIG={request}", "allnoconfig"],
            f"cannot configure the {self.name} kernel",
        )
        # Kconfig silently drops an option whose conditions fail, such as a compiler probe.
        granted = set((self.directory / ".config").read_text().splitlines())
        options = (line for line in wanted.splitlines() if line.startswith("CONFIG_"))
        if dropped := [line for line in options if line not in granted]:
            raise Failure(
                f"the {self.name} kernel cannot have {', '.join(dropped)}: "
                "the compiler lacks support, or another option conflicts"
            )

    def _outdate_objects_unless_built_by(self, toolchain: str) -> None:
        """Kbuild knows a compiler by its version text, which a change to ours leaves the same."""
        record = self.directory / "toolchain.sha256"
        if record.exists() and record.read_text() != toolchain:
            every_objects_prerequisite = self.directory / "include/config/CC_VERSION_TEXT"
            if every_objects_prerequisite.exists():
                every_objects_prerequisite.touch()
        write_if_changed(record, toolchain.encode())


def build_if_missing(product: Path, target: str) -> Path:
    """Has CMake build `target`, with all that it needs, unless its product exists."""
    if not product.exists():
        if not (BUILD / "CMakeCache.txt").exists():
            raise Failure(f"{product} is missing; run tools/quickstart")
        with locked(BUILD / "on-demand"):
            print(f"regvault: building {target}", file=sys.stderr, flush=True)
            command = ["cmake", "--build", str(BUILD), "--target", target]
            subprocess.run(command, stdin=subprocess.DEVNULL, stdout=sys.stderr, check=False)
        if not product.exists():
            raise Failure(f"building the target '{target}' did not produce {product}")
    return product


def _digest(*files: Path) -> str:
    digest = hashlib.sha256()
    for file in files:
        digest.update(file.read_bytes())
    return digest.hexdigest()


def main() -> int:
    parser = argparse.ArgumentParser(description="Builds one guest kernel, for CMake.")
    parser.add_argument("architecture")
    parser.add_argument("variant", choices=["hardened", "plain"])
    parser.add_argument("tools", type=Path, help="the folder of clang and ld.lld")
    args = parser.parse_args()
    Kernel(args.architecture, args.variant == "hardened").build(args.tools)
    return 0


if __name__ == "__main__":
    run_main(main)
