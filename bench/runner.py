# SPDX-License-Identifier: MIT
"""Measure one part of RegVault, beside its peers. A table that misses a target exits with 1."""

import argparse
import importlib
import json
import operator
import sys
import tomllib
from pathlib import Path

from regvault.errors import run_main
from report import Report

BENCH = Path(__file__).parent


def missed_targets(figures: dict[str, float], targets: Path) -> list[str]:
    limits = tomllib.loads(targets.read_text())
    sides = [("at_most", operator.gt, "less"), ("at_least", operator.lt, "more")]
    return [
        f"{name} is {figures[name]:.3f}; the target is {limit} or {better}"
        for table, misses, better in sides
        for name, limit in limits.get(table, {}).items()
        if name in figures and misses(figures[name], limit)
    ]


def main() -> int:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    subparsers = parser.add_subparsers(metavar="SUITE", required=True)
    # A suite is a folder with suite.py and targets.toml.
    for folder in sorted(path.parent for path in BENCH.glob("*/suite.py")):
        suite = importlib.import_module(f"{folder.name}.suite")
        subparser = subparsers.add_parser(folder.name, help=suite.__doc__)
        subparser.add_argument("--json", action="store_true", help="print one flat JSON object")
        suite.add_arguments(subparser)
        subparser.set_defaults(suite=suite, targets=folder / "targets.toml")
    args = parser.parse_args()
    report: Report = args.suite.measure(args)
    print(json.dumps(report.figures, indent=2) if args.json else report.text())
    missed = missed_targets(report.figures, args.targets)
    for line in missed:
        print(f"missed: {line}", file=sys.stderr)
    # A program that reads the figures judges them itself.
    return 1 if missed and not args.json else 0


if __name__ == "__main__":
    run_main(main)
