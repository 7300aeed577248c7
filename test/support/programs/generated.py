# SPDX-License-Identifier: MIT
"""Compare hardened and plain builds of random programs."""

import argparse
import hashlib
import shlex
from functools import lru_cache, partial
from pathlib import Path

from programs import batch, toolchain
from programs.batch import Verdict
from programs.generator.program import generate
from programs.toolchain import HARDEN, LINK, VERIFY, execute
from regvault.errors import capture
from regvault.paths import locked, write_if_changed

BIND_FUNCTIONS = "-fsanitize=regvault-fnptr-address"
# The lengths have no common factor, so consecutive seeds meet every combination.
ROTATIONS: list[list[list[str]]] = [
    [[], [BIND_FUNCTIONS]],
    [["-O0"], ["-O2"], ["-Os"]],
    2 * [["-fno-omit-frame-pointer"]] + 3 * [["-fomit-frame-pointer"]],
    [["-g"]] + 6 * [[]],
    [["-flto=thin"], ["-flto=full"]] + 9 * [[]],
    [["-static"], ["-no-pie"], ["-fPIC"]] + 10 * [[]],
]
# The host's compiler shares no code with ours, and traps if the generator is at fault.
REFERENCE_COMPILER = [
    *("gcc", "-w", "-pipe", "-DHOST_REFERENCE"),
    *("-fsanitize=undefined", "-fsanitize-undefined-trap-on-error"),
]
CPU_SECONDS = 60


def flags_for(seed: int) -> list[str]:
    return [flag for choices in ROTATIONS for flag in choices[seed % len(choices)]]


@lru_cache(maxsize=64)
def source_for(seed: int) -> str:
    return generate(seed, bound_functions=BIND_FUNCTIONS in flags_for(seed))


def reference_output(source: Path) -> bytes:
    """What the plain program prints. It is the same on every target, so it is kept."""
    digest = hashlib.sha256(source.read_bytes()).hexdigest()
    saved, program = toolchain.WORK / "references" / digest, source.with_name("reference")
    with locked(saved):
        if not saved.exists():
            capture([*REFERENCE_COMPILER, source, "-o", program], f"cannot build {source}")
            write_if_changed(saved, capture([program], f"{source} is not well defined").encode())
    return saved.read_bytes()


def check(seed: int, architecture: str, extra_flags: list[str], folder: Path) -> Verdict:
    source, program = folder / "program.c", folder / "hardened"
    source.write_text(source_for(seed))
    flags = [HARDEN, *flags_for(seed), *extra_flags, *VERIFY, *LINK]
    if any(flag.startswith("-flto") for flag in flags):
        flags.append("-Wl," + ",".join(VERIFY))
    command = [*toolchain.clang(architecture), "-w", *flags, source, "-o", program]
    how = shlex.join(map(str, command))
    built = execute(command, folder, CPU_SECONDS)
    if built.status != 0:
        return Verdict(False, "did not build", f"{how}\n{built.errors[:2000]}")
    ran = execute(toolchain.on_model(program), folder, CPU_SECONDS)
    if ran.status != 0:
        return Verdict(False, f"ended with {ran.ending}", f"{how}\n{ran.errors}")
    if ran.output != reference_output(source):
        return Verdict(False, "printed something else than the plain build", how)
    return Verdict(True, "agree with the plain build")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=batch.positive, default=2000, help="default: 2000")
    parser.add_argument("--print", action="store_true", help="only print the programs")


def run(args: argparse.Namespace) -> int:
    seeds = range(args.first, args.first + args.count)
    if args.print:
        print(*map(source_for, seeds), sep="", end="")
        return 0
    cases = {
        f"{seed}-{architecture}": partial(check, seed, architecture, args.cflag)
        for seed in seeds
        for architecture in batch.architectures(args)
    }
    return batch.exit_status(batch.run("generated", cases, args))
