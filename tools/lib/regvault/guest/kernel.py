# SPDX-License-Identifier: MIT
"""The guest kernels: where each variant is, and how it is configured and built."""

import argparse
import hashlib
import os
import re
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from regvault.errors import Failure, capture, run_main
from regvault.guest.architecture import ARCHITECTURES, Architecture
from regvault.guest.image import pack
from regvault.paths import BIN, BUILD, ROOT, locked, write_if_changed
from regvault.targets import cmake_setting

SOURCE = BUILD / "src" / "linux"
CONFIGS = ROOT / "kernel-integration" / "linux" / "configs"
COMPILE_WITH_PCH = CONFIGS.with_name("compile-with-pch")

# Each variant's fragments. NAME stands for NAME.config and, where there is one, NAME-ARCH.config.
GUEST = ("guest", "tracing")
VARIANTS = {
    "hardened": (*GUEST, "hardened"),
    "plain": GUEST,
    "only-return": (*GUEST, "only-return"),
    "only-fnptr": (*GUEST, "only-fnptr"),
    "only-data": (*GUEST, "only-data"),
    "kcfi": (*GUEST, "kcfi"),
    "defconfig": ("defconfig", "hardened"),
}


@dataclass(frozen=True)
class Kernel:
    architecture: Architecture
    variant: str

    @property
    def name(self) -> str:
        suffix = "" if self.variant == "hardened" else f"-{self.variant}"
        return self.architecture.name + suffix

    @property
    def directory(self) -> Path:
        return BUILD / "linux" / self.name

    @property
    def image(self) -> Path:
        """A copy that appears whole, so that an interrupted build is never booted."""
        return self.directory / "Image"

    @property
    def modules(self) -> Path:
        """An initramfs of /usr/lib/modules."""
        return self.directory / "modules.cpio"

    def build(self, with_modules: bool = True) -> None:
        with self._prepared():
            self._make(["Image", "modules"] if with_modules else ["Image"])
            built = self.directory / "arch" / self.architecture.kbuild_name / "boot/Image"
            if not self.image.exists() or self.image.read_bytes() != built.read_bytes():
                self.modules.unlink(missing_ok=True)
                write_if_changed(self.image, built.read_bytes())
            if with_modules:
                self._pack_modules()

    def make(self, arguments: Sequence[str]) -> None:
        with self._prepared():
            self._make(arguments)

    @contextmanager
    def _prepared(self) -> Iterator[None]:
        toolchain = _digest(self._tools() / "clang", self._tools() / "ld.lld")
        os.environ["CCACHE_CONFIGPATH"] = str(BUILD / "ccache.conf")
        os.environ["CCACHE_COMPILERCHECK"] = f"string:{toolchain}"
        with locked(self.directory):
            self._configure()
            self._outdate_objects_unless_built_by(toolchain)
            yield

    def _wanted_config(self) -> str:
        arch = self.architecture.name
        files = [] if self.variant == "defconfig" else [CONFIGS / f"{arch}.config"]
        for name in VARIANTS[self.variant]:
            files += [CONFIGS / f"{name}.config", *CONFIGS.glob(f"{name}-{arch}.config")]
        return "".join(file.read_text() for file in files)

    def _tools(self) -> Path:
        """The controls owe nothing to our compiler, and are not rebuilt when it changes."""
        if "CONFIG_REGVAULT=y" in self._wanted_config().splitlines():
            return BIN
        return Path(cmake_setting("REGVAULT_LLVM_PREFIX"), "bin")

    def _make_command(self) -> list[str]:
        tools = self._tools()
        return [
            *("make", "--no-print-directory", "-C", str(SOURCE), f"O={self.directory}"),
            *(f"ARCH={self.architecture.kbuild_name}", f"LLVM={tools}/"),
            *(f"CC=ccache {tools}/clang", "HOSTCC=ccache cc", "HOSTCXX=c++"),
            *("KBUILD_BUILD_USER=regvault", "KBUILD_BUILD_HOST=build"),
            *self.architecture.make_options,
        ]

    def _make(self, arguments: Sequence[str]) -> None:
        jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or len(os.sched_getaffinity(0))
        command = [*self._make_command(), f"-j{jobs}", *arguments]
        # Precompiled headers last for one run of make, so none is ever stale.
        with tempfile.TemporaryDirectory(prefix="regvault-pch-") as headers:
            settings = {"CCACHE_PREFIX": str(COMPILE_WITH_PCH), "REGVAULT_PCH_FOLDER": headers}
            done = subprocess.run(command, env=os.environ | settings, check=False)
        if done.returncode != 0:
            raise Failure(f"the {self.name} kernel did not build")

    def _configure(self) -> None:
        wanted = self._wanted_config()
        request = self.directory / "wanted.config"
        base, others = "", "allnoconfig"
        if self.variant == "defconfig":
            upstream = SOURCE / "arch" / self.architecture.kbuild_name / "configs/defconfig"
            base, others = upstream.read_text(), "alldefconfig"
        write_if_changed(request, (base + wanted).encode())
        capture(
            [*self._make_command(), f"KCONFIG_ALLCONFIG={request}", others],
            f"cannot configure the {self.name} kernel",
        )
        # Kconfig silently drops an option whose conditions fail, such as a compiler probe.
        granted = _options((self.directory / ".config").read_text())
        if dropped := [
            f"{name}={value}"
            for name, value in _options(wanted).items()
            if granted.get(name, "n") not in (value, "y" if value == "m" else value)
        ]:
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

    def _pack_modules(self) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            root = Path(scratch, "root")
            # An ordinary user's PATH leaves out /sbin.
            install = ["modules_install", f"INSTALL_MOD_PATH={root}/usr", "DEPMOD=/sbin/depmod"]
            capture([*self._make_command(), *install], f"cannot install the {self.name} modules")
            write_if_changed(self.modules, pack(root))


KERNELS = {
    kernel.name: kernel
    for kernel in (Kernel(arch, variant) for arch in ARCHITECTURES.values() for variant in VARIANTS)
}


def _options(config: str) -> dict[str, str]:
    """The last value that a configuration gives each option."""
    lines = re.findall(r"^(?:# )?(CONFIG_\w+)(?:=(.*)| is not set)$", config, re.MULTILINE)
    return {name: value or "n" for name, value in lines}


def _digest(*files: Path) -> str:
    digest = hashlib.sha256()
    for file in files:
        digest.update(file.read_bytes())
    return digest.hexdigest()


def main() -> int:
    parser = argparse.ArgumentParser(prog="kbuild", description="Builds one guest kernel.")
    parser.add_argument("--no-modules", action="store_true", help="build only the image")
    parser.add_argument("kernel", nargs="?", choices=KERNELS, help="without one, lists them")
    parser.add_argument("make", nargs=argparse.REMAINDER, help="run make with these instead")
    args = parser.parse_args()
    if not args.kernel:
        print(*KERNELS, sep="\n")
    elif args.make:
        KERNELS[args.kernel].make(args.make)
    else:
        KERNELS[args.kernel].build(with_modules=not args.no_modules)
    return 0


if __name__ == "__main__":
    run_main(main)
