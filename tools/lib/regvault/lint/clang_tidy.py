# SPDX-License-Identifier: MIT
"""Runs the packaged clang-tidy on each file, with the flags that the file is built with."""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypedDict

from regvault.errors import capture
from regvault.paths import BUILD, ROOT

# For files that only tests and custom commands compile.
INCLUDE_FOLDERS = [
    *(ROOT / name for name in ("hw/model", "runtime/abi", "runtime/regvault/include")),
    *(ROOT / name for name in ("test/support/hw", "test/isa/Inputs")),
    *(ROOT / name for name in ("runtime/xom", "runtime/xom/crypto", "runtime/bare-metal")),
    BUILD / "include",
    *(BUILD / name for name in ("generated", "src/opensbi/include")),
    # QEMU's plugin header includes GLib's.
    Path("/usr/include/glib-2.0"),
    *Path("/usr/lib").glob("*/glib-2.0/include"),
]
VERILATED_FOLDERS = [
    *(Path("/usr/share/verilator/include", name) for name in ("", "vltstd")),
    *(BUILD / name for name in ("hw/cva6/regvault-soc.dir", "test/rtl/engine-ports")),
]
# The last of these to have compiled a file gives its flags.
KERNELS = ["aarch64", "riscv64"]
KERNEL_OVERLAY = ROOT / "kernel-integration/linux/overlay"
# The kernel's own macros, such as READ_ONCE and per_cpu_ptr, trip these.
NOT_FOR_KERNEL_CODE = "-bugprone-sizeof-expression,-bugprone-casting-through-void"


class Entry(TypedDict):
    directory: str
    file: str
    command: str


def _is_unity_build(entry: Entry) -> bool:
    return Path(entry["file"]).parent.name == "Unity"


def _sources_of(entry: Entry) -> list[Path]:
    file = Path(entry["directory"], entry["file"])
    if _is_unity_build(entry):
        return [Path(name) for name in re.findall(r'#include "(.*)"', file.read_text())]
    return [file]


def _recorded_commands(scratch: Path) -> dict[Path, Entry]:
    databases = [BUILD / "compile_commands.json", BUILD / "qemu/compile_commands.json"]
    for kernel in filter(Path.exists, (BUILD / "linux" / name for name in KERNELS)):
        script = BUILD / "src/linux/scripts/clang-tools/gen_compile_commands.py"
        databases.append(scratch / f"{kernel.name}.json")
        command: list[str | Path] = [sys.executable, script, "-d", kernel]
        capture([*command, "-o", databases[-1]], "cannot read Kbuild")
    entries: list[Entry] = [
        entry for path in databases if path.exists() for entry in json.loads(path.read_text())
    ]
    return {source.resolve(): entry for entry in entries for source in _sources_of(entry)}


def _default_command(source: Path, recorded: dict[Path, Entry]) -> Entry:
    model = recorded.get((BUILD / "src/linux/init/main.c").resolve())
    if model and (source.with_name("Kbuild").exists() or source.is_relative_to(KERNEL_OVERLAY)):
        # A test's module, or a file that no kernel has built, takes the flags of any other.
        flags = model["command"].rpartition(" ")[0]
        return {**model, "file": str(source), "command": f"{flags} {shlex.quote(str(source))}"}
    architecture = "aarch64" if "aarch64" in source.name else "riscv64"
    # Last, since QEMU has headers named like the C library's.
    includes = [
        *(f"-I{f}" for f in INCLUDE_FOLDERS),
        f"-idirafter{BUILD / 'src/qemu/include/qemu'}",
    ]
    # OpenSSL's headers are installed for this machine alone.
    target = [] if "<openssl/" in source.read_text() else [f"--target={architecture}-linux-gnu"]
    if source.is_relative_to(ROOT / "hw/cva6") or source.match("test/rtl/*.cpp"):
        target = [f"-isystem{folder}" for folder in VERILATED_FOLDERS]
    # Clang's usual way for a folder to state its flags.
    if (own := source.with_name("compile_flags.txt")).exists():
        target = own.read_text().split()
    words = ["clang", *target, *includes, "-c", str(source)]
    return {"directory": str(ROOT), "file": str(source), "command": shlex.join(words)}


def _for_stock_clang(entry: Entry) -> Entry:
    ours = (
        r"-f(no-)?sanitize=regvault\S*|_xregvault|\+regvault|-Wp,-MMD\S+|-fzero-call-used-regs\S+"
        # A module that is built without the sanitizers is an error.
        r"|-DMODULE\b"
    )
    return {**entry, "command": re.sub(ours, "", entry["command"]) + " -w"}


def clang_tidy(sources: list[Path]) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        recorded = _recorded_commands(Path(scratch))
        found = (recorded.get(s) or _default_command(s, recorded) for s in sources)
        # The sources of a unity build share one entry.
        entries = list({(e["directory"], e["file"]): _for_stock_clang(e) for e in found}.values())
        Path(scratch, "compile_commands.json").write_text(json.dumps(entries))

        def is_clean(entry: Entry) -> bool:
            command = ["clang-tidy-22", "--quiet", f"--config-file={ROOT / '.clang-tidy'}"]
            if "-D__KERNEL__" in entry["command"]:
                command.append(f"--checks={NOT_FOR_KERNEL_CODE}")
            if _is_unity_build(entry):
                command.append("--checks=-bugprone-suspicious-include")
            command += ["-p", scratch, os.path.join(entry["directory"], entry["file"])]
            done = subprocess.run(command, capture_output=True, text=True, check=False)
            if done.returncode != 0:
                print(done.stdout or done.stderr, flush=True)
            return done.returncode == 0

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            return all(list(pool.map(is_clean, entries)))
