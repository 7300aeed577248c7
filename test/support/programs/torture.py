# SPDX-License-Identifier: MIT
"""Run GCC's C torture execute tests with and without RegVault.

The tests check themselves. One that passes when hardened needs no plain build; any other result
must be the plain build's too, unless the test is a listed exception.
"""

import argparse
import re
import shlex
from functools import partial
from pathlib import Path
from random import Random

from programs import batch, toolchain
from programs.batch import Verdict
from programs.toolchain import HARDEN, LINK, VERIFY, execute
from regvault.errors import Failure
from regvault.paths import ROOT, read_list
from regvault.upstream import fetch, manifest

EXCEPTIONS = ROOT / "test/programs/torture-exceptions.txt"
MOST_EXCEPTIONS = 15
LEVELS = ("-O0", "-O2", "-Os")
PASSED, EXCEPTED = "passed", "differ, and are listed exceptions"
# Many tests predate C99, and GCC 12 only warns about what they do.
OLD_C = [
    *("-w", "-Wno-implicit-int", "-Wno-implicit-function-declaration", "-Wno-int-conversion"),
    *("-Wno-incompatible-pointer-types", "-Wno-return-mismatch"),
]
# Of the options that a test asks for on every target, those that change its meaning.
REQUEST = re.compile(r'dg-(?:additional-)?options[ {]*"([^"]*)"[ }]*(?:\{ target fpic|\*/)')
MEANINGFUL = re.compile(
    r"-std=.*|-f(gnu89-inline|wrapv|pic|fast-math|instrument-functions)"
    r"|-fno-(inline|common|strict-.*|builtin.*)"
)
# This test wants GCC's result for a conversion that C leaves undefined. Without the option Clang
# empties main, and both builds run on into whatever follows it.
FURTHER_OPTIONS = {"20031003-1": ["-fno-strict-float-cast-overflow"]}
CPU_SECONDS = 30


def find_tests() -> dict[str, Path]:
    upstream = manifest.load("gcc-torture")
    root = fetch.pristine_tree(upstream) / upstream.only[0]
    files = [path for pattern in ("*.c", "ieee/*.c", "builtins/*.c") for path in root.glob(pattern)]
    tests = (path for path in sorted(files) if not path.stem.endswith("-lib"))
    return {str(path.relative_to(root).with_suffix("")): path for path in tests}


def read_exceptions(path: Path, tests: dict[str, Path]) -> dict[str, str]:
    """Each test's name, with the result that its hardened build is allowed to have."""
    exceptions = {}
    for line in read_list(path):
        fields = [field.strip() for field in line.split("|")]
        if len(fields) != 3 or not all(fields):
            raise Failure(f"{path}: '{line}' is not 'TEST | RESULT | REASON'")
        if fields[0] not in tests:
            raise Failure(f"{path}: there is no test called {fields[0]}")
        exceptions[fields[0]] = fields[1]
    if len(exceptions) > MOST_EXCEPTIONS:
        raise Failure(f"{path}: {len(exceptions)} exceptions, but {MOST_EXCEPTIONS} are allowed")
    return exceptions


def inputs(test: Path) -> list[str | Path]:
    requested = " ".join(REQUEST.findall(test.read_text(errors="replace"))).split()
    arguments: list[str | Path] = [*filter(MEANINGFUL.fullmatch, requested), test]
    arguments += FURTHER_OPTIONS.get(test.stem, [])
    if test.parent.name == "builtins":
        arguments += [test.with_stem(f"{test.stem}-lib"), test.parent / "lib/main.c"]
    return arguments


def attempt(test: Path, architecture: str, flags: list[str], program: Path) -> tuple[str, str]:
    """The result of one build, and how it came about."""
    command = [*toolchain.clang(architecture), *OLD_C, *flags, *VERIFY, *LINK, *inputs(test)]
    command += ["-lm", "-o", program]
    how = shlex.join(map(str, command))
    built = execute(command, program.parent)
    if built.status != 0:
        crashed = built.status != 1 or "PLEASE submit a bug report" in built.errors
        return "compiler crash" if crashed else "refused", f"{how}\n{built.errors[:2000]}"
    ran = execute(toolchain.on_model(program), program.parent, CPU_SECONDS)
    return PASSED if ran.status == 0 else ran.ending, f"{how}\n{ran.errors[:2000]}"


def check(
    test: Path, architecture: str, level: str, extra: list[str], allowed: str | None, folder: Path
) -> Verdict:
    hardened, detail = attempt(test, architecture, [level, HARDEN, *extra], folder / "hardened")
    if hardened == PASSED:
        return Verdict(True, PASSED)
    plain, _ = attempt(test, architecture, [level], folder / "plain")
    if hardened == plain:
        return Verdict(True, f"same without the flag: {plain}")
    if hardened == allowed:
        return Verdict(True, EXCEPTED)
    return Verdict(False, f"hardened: {hardened}, plain: {plain}", detail)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("tests", nargs="*", metavar="TEST", help="such as ieee/inf-1; default: all")
    parser.add_argument("--sample", type=batch.positive, help="run only this many of the cases")
    parser.add_argument("--seed", type=int, default=0, help="chooses the sample")
    parser.add_argument("--exceptions", type=Path, default=EXCEPTIONS)
    parser.add_argument("--listed", action="store_true", help="run the listed exceptions")


def run(args: argparse.Namespace) -> int:
    tests = find_tests()
    exceptions = read_exceptions(args.exceptions, tests)
    if unknown := [name for name in args.tests if name not in tests]:
        raise Failure(f"there is no test called {unknown[0]}")
    names = list(exceptions) if args.listed else args.tests or list(tests)
    cases = {
        f"{name}{level}-{architecture}": partial(
            check, tests[name], architecture, level, args.cflag, exceptions.get(name)
        )
        for name in names
        for level in LEVELS
        for architecture in batch.architectures(args)
    }
    if args.sample:
        cases = dict(Random(args.seed).sample(list(cases.items()), min(args.sample, len(cases))))
    verdicts = batch.run("torture", cases, args)
    if not args.sample and not args.arch:
        used = {case.rpartition("-O")[0] for case, v in verdicts.items() if v.summary == EXCEPTED}
        if unused := sorted(exceptions.keys() & set(names) - used):
            raise Failure(f"{args.exceptions}: no longer an exception: {', '.join(unused)}")
    return batch.exit_status(verdicts)
