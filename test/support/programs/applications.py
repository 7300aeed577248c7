# SPDX-License-Identifier: MIT
"""Build Lua, SQLite and zlib with and without RegVault, and compare their work."""

import argparse
from functools import partial
from pathlib import Path

from programs import batch
from programs.batch import Verdict
from programs.build import Build, hardening_flags
from programs.recipes import RECIPES, Recipe
from programs.toolchain import VERIFY
from regvault.errors import Failure

LEAST_PROTECTED_SHARE = 0.9


def check(recipe: Recipe, architecture: str, level: str, extra: list[str], folder: Path) -> Verdict:
    flags = [level, *hardening_flags(recipe), *extra, *VERIFY]
    hardened = Build(recipe, architecture, flags, folder / "hardened")
    plain = Build(recipe, architecture, [level], folder / "plain")
    try:
        results = []
        for build in (hardened, plain):
            build.compile()
            build.link()
            results.append(build.run())
        hardened.require_same(*results)
        pointers = hardened.audit()
    except Failure as failure:
        return Verdict(False, f"{recipe.name} failed", str(failure))
    # These are fields of the C library's types, which the application only uses.
    foreign = pointers.pop("system-header", 0)
    summary = (
        f"{recipe.name}: same results; {pointers['protected']} of its {pointers.total()} "
        f"function pointers protected; {foreign} of the C library's used"
    )
    return Verdict(pointers["protected"] >= LEAST_PROTECTED_SHARE * pointers.total(), summary)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--only", choices=RECIPES, action="append", help="default: all")
    parser.add_argument("-O", dest="level", choices=list("0123sz"), default="2", help="default: 2")


def run(args: argparse.Namespace) -> int:
    level = f"-O{args.level}"
    recipes = [RECIPES[name]() for name in args.only or RECIPES]
    cases = {
        f"{recipe.name}{level}-{arch}": partial(check, recipe, arch, level, args.cflag)
        for recipe in recipes
        for arch in batch.architectures(args)
    }
    return batch.exit_status(batch.run("applications", cases, args))
