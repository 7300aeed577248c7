# SPDX-License-Identifier: MIT
"""Runs a command on Debian's x86-64 QEMU and kernel, which have protection keys on any host."""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from regvault.debian import Archive
from regvault.errors import Failure, capture, run_main
from regvault.guest.image import SUITE, write_image
from regvault.paths import CACHE, creating_directory, locked

TIMEOUT_SECONDS = 900
KERNEL_OPTIONS = "console=ttyS0 quiet panic=-1 mitigations=off cryptomgr.notests rdinit=/start"
# Debian's kernel has the usual guest's channels as modules, so this one uses serial ports.
INIT = """#!/bin/busybox sh
/bin/busybox --install -s /usr/bin
ln -s usr/lib64 /lib64
mount -t proc proc /proc
mount -t devtmpfs devtmpfs /dev
PATH=/usr/bin:/ sh /.regvault/command </dev/null >/tmp/output 2>&1
echo $? >/dev/ttyS2
cat /tmp/output >/dev/ttyS1
reboot -f
"""


def _unpacked(name: str, packages: Sequence[str], prefix: str = "") -> Path:
    """Those of `packages` and their dependencies whose names have `prefix`, kept in the cache."""
    folder = CACHE / "guests" / f"{SUITE}-amd64-{name}"
    with locked(folder):
        if not folder.exists():
            archive = Archive(SUITE, "amd64")
            wanted = [p for p in archive.with_dependencies(packages) if p.startswith(prefix)]
            with creating_directory(folder) as partial:
                for deb in archive.download(wanted):
                    capture(["dpkg-deb", "--extract", deb, partial], f"cannot unpack {deb}")
    return folder


def _qemu_command(cpu: str, kernel_options: str) -> list[str | Path]:
    """Debian 12's QEMU lacks the SHA instructions. This one runs on its own C library."""
    qemu = _unpacked("qemu", ["qemu-system-x86"]) / "usr"
    (kernel,) = _unpacked("linux", ["linux-image-cloud-amd64"], "linux-image").glob("boot/vmlinuz*")
    libraries = qemu / "lib/x86_64-linux-gnu"
    return [
        *(libraries / "ld-linux-x86-64.so.2", "--library-path", libraries),
        *(qemu / "bin/qemu-system-x86_64", "-L", qemu / "share/qemu", "-L", qemu / "share/seabios"),
        *("-accel", "tcg", "-cpu", cpu, "-m", "1G", "-nodefaults", "-display", "none"),
        *("-no-reboot", "-kernel", kernel, "-initrd", "initrd"),
        *("-append", f"{KERNEL_OPTIONS} {kernel_options}"),
        *("-serial", "file:log", "-serial", "file:output", "-serial", "file:status"),
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--add", action="append", default=[], type=Path)
    parser.add_argument("--package", action="append", default=[])
    parser.add_argument("--cpu", default="max,la57=off")
    parser.add_argument("--append", default="", help="more of the kernel's command line")
    parser.add_argument("command", nargs="+")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "start").write_text(INIT)
        (folder / "start").chmod(0o755)
        files = [*args.add, folder / "start"]
        write_image(folder / "initrd", "amd64", args.package, files, args.command)
        qemu = _qemu_command(args.cpu, args.append)
        subprocess.run(qemu, cwd=folder, timeout=TIMEOUT_SECONDS, check=True)
        print((folder / "output").read_text(), end="")
        status = (folder / "status").read_text().strip()
        if not status.isdecimal():
            print((folder / "log").read_text(errors="replace"), file=sys.stderr)
            raise Failure("the guest stopped before its command ended")
        return int(status)


run_main(main)
