# SPDX-License-Identifier: MIT
"""LMbench on plain and hardened kernels, and hit ratios of a lookaside buffer."""

import argparse
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import geometric_mean, mean

from kernel import functions, lmbench, lookaside
from regvault.guest.architecture import ARCHITECTURES, Architecture
from regvault.guest.kernel import Kernel
from regvault.targets import build_target
from report import Report

PLAIN, FULL = "plain", "hardened"
# Each column's heading, its kernel, and how the name of its figure starts.
COLUMNS = [
    ("return", "only-return", "return_only_"),
    ("fnptr", "only-fnptr", "fnptr_only_"),
    ("data", "only-data", "data_only_"),
    ("full", FULL, ""),
    ("kcfi+scs", "kcfi", "kcfi_scs_"),
]


def built_kernel(architecture: Architecture, variant: str, args: argparse.Namespace) -> Kernel:
    kernel = Kernel(architecture, variant)
    if not args.no_rebuild:
        build_target(f"kernel-{kernel.name}")
    print(f"Measuring {kernel.name}", file=sys.stderr, flush=True)
    return kernel


def report_lmbench(report: Report, arch: Architecture, args: argparse.Namespace) -> None:
    columns = [column for column in COLUMNS if not args.only or column[0] in args.only]
    with tempfile.TemporaryDirectory() as folder:
        programs = lmbench.unpack(arch, Path(folder))
        plain, *others = (
            lmbench.measure(built_kernel(arch, variant, args), programs)
            for variant in [PLAIN, *(variant for _, variant, _ in columns)]
        )
    table = [["", "plain", *(heading for heading, _, _ in columns)]]
    for name, base in plain.items():
        table.append([name, f"{base:.0f}", *(f"{other[name] / base - 1:+.1%}" for other in others)])
    means = [geometric_mean(other[name] / plain[name] for name in plain) - 1 for other in others]
    table.append(["geometric mean", "", *(f"{overhead:+.1%}" for overhead in means)])
    report.add_table(f"LMbench on {arch.name} (instruction count for each operation)", table)

    for (_, _, prefix), overhead in zip(columns, means, strict=True):
        figure, percent = f"{prefix}lmbench_overhead_pct", round(100 * overhead, 2)
        report.figures[f"{figure}_{arch.name}"] = percent
        report.figures[figure] = max(report.figures.get(figure, percent), percent)


def report_functions(report: Report, arch: Architecture, args: argparse.Namespace) -> None:
    """Each operation weighs the same, as in the geometric mean."""
    with tempfile.TemporaryDirectory() as folder:
        programs = lmbench.unpack(arch, Path(folder))
        kernels = [built_kernel(arch, variant, args) for variant in (PLAIN, FULL)]
        counts = [lmbench.measure(kernel, programs) for kernel in kernels]
        shares = [functions.shares(kernel, programs) for kernel in kernels]
    plain, full = defaultdict[str, float](float), defaultdict[str, float](float)
    for totals, count, share in zip((plain, full), counts, shares, strict=True):
        for name, parts in share.items():
            for function, part in parts.items():
                totals[function] += 100 * part * count[name] / counts[0][name] / len(count)
    worst = sorted(full, key=lambda function: plain[function] - full[function])
    table = [["", "plain", "full", "added"]]
    for name in worst[: args.profile]:
        table.append(
            [name, *(f"{n:.2f}" for n in (plain[name], full[name], full[name] - plain[name]))]
        )
    report.add_table(f"LMbench on {arch.name} (instructions for each 100 of the plain run)", table)


def report_hit_ratios(report: Report, arch: Architecture, args: argparse.Namespace) -> None:
    loads = lookaside.measure(built_kernel(arch, FULL, args))
    loads["mean"] = [mean(ratios) for ratios in zip(*loads.values(), strict=True)]
    table = [["entries", *map(str, lookaside.ENTRIES)]]
    table += [[name, *(f"{ratio:.1f}%" for ratio in ratios)] for name, ratios in loads.items()]
    title = f"Lookaside buffer on {arch.name} (hits; stress-ng stands in for UnixBench)"
    report.add_table(title, table)

    for entries, ratio in zip(lookaside.ENTRIES, loads["mean"], strict=True):
        figure, percent = f"lookaside_hit_pct_{entries}", round(ratio, 1)
        report.figures[f"{figure}_{arch.name}"] = percent
        report.figures[figure] = min(report.figures.get(figure, percent), percent)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--arch", choices=ARCHITECTURES, help="default: both")
    parser.add_argument(
        "--only",
        choices=[*(heading for heading, _, _ in COLUMNS), "lookaside"],
        action="append",
        help="the full kernel is always measured; default: all",
    )
    parser.add_argument(
        "--profile", type=int, metavar="N", help="only list the N functions that grow the most"
    )
    parser.add_argument(
        "--no-rebuild", action="store_true", help="take each kernel that exists as it is"
    )


def measure(args: argparse.Namespace) -> Report:
    if args.only:
        args.only.append("full")
    report = Report()
    for name in [args.arch] if args.arch else ARCHITECTURES:
        if args.profile:
            report_functions(report, ARCHITECTURES[name], args)
            continue
        report_lmbench(report, ARCHITECTURES[name], args)
        if not args.only or "lookaside" in args.only:
            report_hit_ratios(report, ARCHITECTURES[name], args)
    return report
