# SPDX-License-Identifier: MIT
"""Builds a QEMU plugin."""

import shlex
from pathlib import Path

from programs.toolchain import Command
from regvault.errors import capture
from regvault.paths import BUILD
from regvault.upstream import fetch, manifest
from regvault.upstream.tree import Tree


def plugin_options(source: Path, folder: Path) -> Command:
    """Compiles `source` into `folder`. Returns QEMU's options to load it; -D names its log."""
    qemu = manifest.load("qemu")
    tree = Tree(qemu).path if Tree(qemu).path.exists() else fetch.pristine_tree(qemu)
    glib = shlex.split(capture(["pkg-config", "--cflags", "glib-2.0"], "cannot find GLib"))
    includes = [f"-I{tree}/include/qemu", f"-I{BUILD}/generated", *glib]
    plugin = folder / f"{source.stem}.so"
    command: Command = ["gcc", "-O2", "-shared", "-fPIC", *includes, source, "-o", plugin]
    capture(command, "cannot build the QEMU plugin")
    return ["-plugin", f"file={str(plugin).replace(',', ',,')}", "-d", "plugin"]
