# SPDX-License-Identifier: MIT
"""What Lua, SQLite and zlib are built from, and the work that each is given."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from programs.toolchain import WORK
from regvault.errors import capture
from regvault.paths import ROOT, creating_directory, locked, write_if_changed
from regvault.upstream import fetch, manifest

INPUTS = ROOT / "test/programs/Inputs"


@dataclass(frozen=True)
class Workload:
    """One run. A recipe's workloads share a folder, so one may read what another wrote."""

    program: str
    arguments: tuple[str, ...] = ()
    # The file that holds the result, if standard output does not.
    result: str = ""
    # Where later workloads find the result.
    save_as: str = ""


@dataclass(frozen=True)
class Recipe:
    name: str
    flags: list[str]
    library: list[Path]
    # Each of these is linked with the library, into a program named after it.
    mains: list[Path]
    workloads: list[Workload]

    @property
    def sources(self) -> list[Path]:
        return [*self.library, *self.mains]


def _tree(name: str) -> Path:
    return fetch.pristine_tree(manifest.load(name))


def lua() -> Recipe:
    source, generated = _tree("lua") / "src", WORK / "lua-include"
    with locked(generated):
        # Debian's luaconf.h includes a header that its packaging writes.
        write_if_changed(generated / "lua5.4-deb-multiarch.h", b'#define DEB_HOST_MULTIARCH ""\n')
    mains = [source / "lua.c", source / "luac.c"]
    return Recipe(
        "lua",
        # A fixed hash seed makes the instruction count repeatable.
        ["-DLUA_USE_POSIX", "-Dluai_makeseed(L)=0", f"-I{generated}"],
        sorted(set(source.glob("*.c")) - set(mains)),
        mains,
        [
            Workload("luac", ("-s", "-o", "code", str(INPUTS / "workload.lua")), result="code"),
            Workload("lua", ("code",)),
        ],
    )


def sqlite() -> Recipe:
    tree = _tree("sqlite")
    generated = WORK / f"sqlite-{tree.name}"
    with locked(generated):
        if not generated.exists():
            with creating_directory(generated) as folder:
                folder.mkdir()
                # SQLite's makefile cannot take a path with a space in it.
                (folder / "tree").symlink_to(tree)
                make = ["make", "-f", "tree/main.mk", "TOP=tree", "BCC=gcc", "sqlite3.c", "shell.c"]
                capture(make, "cannot generate SQLite's amalgamation", folder)
    speed_test = ("--size", "2", "--testset", "main,cte,orm,fp", "--nosync", "--verify")
    return Recipe(
        "sqlite",
        ["-DSQLITE_OMIT_LOAD_EXTENSION", "-DSQLITE_ENABLE_MATH_FUNCTIONS", f"-I{generated}"],
        [generated / "sqlite3.c"],
        [generated / "shell.c", tree / "test/speedtest1.c"],
        [
            Workload("speedtest1", (*speed_test, "--output", "rows", "speed.db"), result="rows"),
            Workload("shell", ("-bail", "-init", str(INPUTS / "workload.sql"), "work.db", ".dump")),
        ],
    )


def zlib() -> Recipe:
    tree = _tree("zlib")
    return Recipe(
        "zlib",
        ["-DHAVE_UNISTD_H", f"-I{tree}"],
        sorted(tree.glob("*.c")),
        [tree / "test" / name for name in ("example.c", "infcover.c", "minigzip.c")],
        [
            Workload("example"),
            Workload("infcover"),
            Workload("minigzip", ("-c", "-1", str(tree / "crc32.h"))),
            Workload("minigzip", ("-c", "-9", str(tree / "ChangeLog")), save_as="log.gz"),
            Workload("minigzip", ("-c", "-d", "log.gz")),
        ],
    )


RECIPES: dict[str, Callable[[], Recipe]] = {"lua": lua, "sqlite": sqlite, "zlib": zlib}
