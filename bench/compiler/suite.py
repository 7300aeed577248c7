# SPDX-License-Identifier: MIT
"""Compile time, code size and executed instructions of Lua, SQLite and zlib."""

import argparse
import sys
import tempfile
from collections import Counter, defaultdict
from itertools import product
from pathlib import Path

from compiler import scaling
from compiler.instructions import InstructionCounter
from compiler.timing import race
from programs import toolchain
from programs.batch import positive
from programs.build import Build, hardening_flags
from programs.recipes import RECIPES, Recipe
from regvault.errors import capture
from report import Report

PLAIN, OURS, PEER = "plain", "regvault", "kcfi+scs"
# Each figure's title, and what divides a plain build's amount for display.
METRICS = {
    "compile_time": ("Compile time at -O2 (native CPU time; plain in seconds)", 1),
    "code_size": ("Code size (.text of the objects; plain in KiB)", 1024),
    "instructions": ("Executed instructions (instruction count; plain in millions)", 10**6),
}
# For each metric, the amount of each variant.
Amounts = dict[str, dict[str, float]]


def variants(recipe: Recipe, architecture: str, folder: Path) -> dict[str, Build]:
    peer = ["-fsanitize=kcfi,shadow-call-stack", *(["-ffixed-x18"] * (architecture == "aarch64"))]
    flags = {PLAIN: [], OURS: hardening_flags(recipe), PEER: peer}
    # Folder names of one length, because the programs handle their own paths.
    return {
        name: Build(recipe, architecture, ["-O2", "-w", *extra], folder / str(number))
        for number, (name, extra) in enumerate(flags.items())
    }


def code_size(build: Build) -> int:
    command: toolchain.Command = [toolchain.tool("llvm-size"), "--format=sysv", *build.objects]
    sections = capture(command, "cannot measure the objects").splitlines()
    return sum(int(line.split()[1]) for line in sections if line.startswith(".text"))


def measure_recipe(
    recipe: Recipe, builds: dict[str, Build], counter: InstructionCounter
) -> Amounts:
    times = [
        race([b.compile_command(source) for b in builds.values()]) for source in recipe.sources
    ]
    amounts: Amounts = {
        "compile_time": dict(zip(builds, map(sum, zip(*times, strict=True)), strict=True)),
        "code_size": {name: code_size(build) for name, build in builds.items()},
        "instructions": {},
    }
    results = {}
    # The peer cannot run: glibc sets up no shadow call stack.
    for name in (PLAIN, OURS):
        builds[name].link()
        results[name] = builds[name].run(counter.emulator_options())
        amounts["instructions"][name] = counter.take()
    # A figure for a program that is wrong, or not hardened, would mean nothing.
    builds[OURS].require_same(results[OURS], results[PLAIN])
    builds[OURS].audit()
    return amounts


def report_metric(report: Report, metric: str, measured: dict[tuple[str, str], Amounts]) -> None:
    """A ratio is of totals. The one without a suffix is the worse of the architectures'."""
    title, unit = METRICS[metric]
    rows: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for (architecture, name), amounts in measured.items():
        rows[architecture, name].update(amounts[metric])
    for (architecture, _), amounts in measured.items():
        rows[architecture, "all"].update(amounts[metric])
    compared = [variant for variant in next(iter(rows.values())) if variant != PLAIN]
    table = [["", PLAIN, *compared]]
    for (architecture, name), row in rows.items():
        ratios = [row[variant] / row[PLAIN] for variant in compared]
        cells = [f"{row[PLAIN] / unit:.1f}", *(f"{ratio:.3f}x" for ratio in ratios)]
        table.append([f"{architecture} {name}", *cells])
        for variant, ratio in zip(compared, ratios, strict=True):
            figure = f"{'kcfi_scs_' if variant == PEER else ''}{metric}_ratio"
            if name == "all":
                record(report, figure, architecture, ratio)
            else:
                report.figures[f"{figure}_{architecture}_{name}"] = round(ratio, 4)
    report.add_table(title, table)


def record(report: Report, figure: str, architecture: str, value: float) -> None:
    report.figures[f"{figure}_{architecture}"] = round(value, 4)
    report.figures[figure] = max(report.figures.get(figure, 0), round(value, 4))


def report_scaling(report: Report, architectures: list[str], blocks: int, folder: Path) -> None:
    sizes = (blocks, blocks * scaling.GROWTH)
    table = [["", *(f"{size} blocks" for size in sizes), "growth"]]
    for architecture, shape in product(architectures, scaling.SHAPES):
        small, large = (scaling.seconds(architecture, shape, size, folder) for size in sizes)
        for name, before, after in zip((PLAIN, OURS), small, large, strict=True):
            figure = f"{'plain_' if name == PLAIN else ''}compile_time_scaling"
            record(report, figure, f"{architecture}_{shape}", after / before)
            cells = [f"{before:.2f}", f"{after:.2f}", f"{after / before:.1f}x"]
            table.append([f"{architecture} {shape} {name}", *cells])
        excess = (large[1] / small[1]) / (large[0] / small[0])
        record(report, "compile_time_scaling_ratio", f"{architecture}_{shape}", excess)
    report.add_table("Compile time of one function (native CPU time, seconds)", table)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--arch", choices=toolchain.ARCHITECTURES, help="default: both")
    parser.add_argument("--only", choices=RECIPES, action="append", help="default: all")
    parser.add_argument(
        "--blocks", type=positive, default=scaling.BLOCKS, help="length of the smaller function"
    )


def measure(args: argparse.Namespace) -> Report:
    architectures = [args.arch] if args.arch else list(toolchain.ARCHITECTURES)
    recipes = [RECIPES[name]() for name in args.only or RECIPES]
    report, measured = Report(), {}
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        counter = InstructionCounter(folder)
        for architecture in architectures:
            for recipe in recipes:
                print(f"Measuring {recipe.name} on {architecture}", file=sys.stderr, flush=True)
                builds = variants(recipe, architecture, folder / architecture / recipe.name)
                measured[architecture, recipe.name] = measure_recipe(recipe, builds, counter)
        for metric in METRICS:
            report_metric(report, metric, measured)
        report_scaling(report, architectures, args.blocks, folder)
    return report
