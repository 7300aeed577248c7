# SPDX-License-Identifier: MIT
"""Runs many cases, and keeps a journal so that a long run can be resumed."""

import argparse
import json
import os
import shutil
from collections import Counter
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path

from programs import toolchain
from regvault.errors import Failure


@dataclass(frozen=True)
class Verdict:
    accepted: bool
    # Verdicts with the same summary are counted together.
    summary: str
    detail: str = ""


# A case works in the empty folder that it is given, which is kept if the case fails.
Case = Callable[[Path], Verdict]


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--arch", choices=toolchain.ARCHITECTURES, help="default: both")
    parser.add_argument("--jobs", type=positive, default=os.cpu_count() or 1)
    parser.add_argument("--resume", action="store_true", help="skip the cases that have passed")
    parser.add_argument(
        "--work", type=Path, default=toolchain.WORK, help="where the journal and failures are kept"
    )
    parser.add_argument(
        "--cflag", action="append", default=[], help="a further flag for hardened builds"
    )


def architectures(args: argparse.Namespace) -> tuple[str, ...]:
    return (args.arch,) if args.arch else toolchain.ARCHITECTURES


def run(suite: str, cases: Mapping[str, Case], args: argparse.Namespace) -> dict[str, Verdict]:
    """Prints each failure as it happens, and then the totals."""
    if not cases:
        raise Failure("no case was selected")
    root = args.work.resolve() / suite
    root.mkdir(parents=True, exist_ok=True)
    journal = root / "journal.jsonl"
    earlier = _accepted_cases(journal, args.cflag) if args.resume else {}
    verdicts = {name: earlier[name][0] for name in cases if name in earlier}
    compilers = {name: earlier[name][1] for name in verdicts}
    pending = [name for name in cases if name not in verdicts]

    def attempt(name: str) -> tuple[Verdict, str]:
        # A long run may outlast a rebuild of the compiler.
        used_compiler = toolchain.identity()
        folder = root / name.replace("/", "-")
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        verdict = cases[name](folder)
        if verdict.accepted:
            shutil.rmtree(folder)
        else:
            print(f"FAILED {name}: {verdict.summary}\n{verdict.detail}\nsee {folder}\n", flush=True)
        return verdict, used_compiler

    with journal.open("a", buffering=1) as log, ThreadPoolExecutor(args.jobs) as pool:
        try:
            for name, (verdict, compiler) in zip(pending, pool.map(attempt, pending), strict=True):
                verdicts[name], compilers[name] = verdict, compiler
                log.write(json.dumps([name, compiler, args.cflag, asdict(verdict)]) + "\n")
        finally:
            pool.shutdown(cancel_futures=True)

    for summary, count in Counter(verdict.summary for verdict in verdicts.values()).most_common():
        print(f"{count:6} {summary}")
    failed = sum(not verdict.accepted for verdict in verdicts.values())
    print(f"{suite}: {len(cases)} cases, {failed} failed")
    if outdated := len(cases) - Counter(compilers.values())[toolchain.identity()]:
        print(f"{outdated} of these results come from an earlier build of the compiler")
    return verdicts


def exit_status(verdicts: Mapping[str, Verdict]) -> int:
    return 0 if all(verdict.accepted for verdict in verdicts.values()) else 1


def _accepted_cases(journal: Path, flags: list[str]) -> dict[str, tuple[Verdict, str]]:
    """Those whose last verdict under `flags` was good, each with the compiler that earned it."""
    last = {}
    for line in journal.read_text().splitlines() if journal.exists() else []:
        try:
            name, compiler, used_flags, verdict = json.loads(line)
        except ValueError:
            continue  # cut short by an interruption
        if used_flags == flags:
            last[name] = (Verdict(**verdict), compiler)
    return {name: entry for name, entry in last.items() if entry[0].accepted}
