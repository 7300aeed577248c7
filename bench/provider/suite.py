# SPDX-License-Identifier: MIT
"""The xom provider beside OpenSSL's own: through EVP, and in nginx. Also the cost of clearing."""

import argparse
import os
import statistics
import tempfile
from pathlib import Path

import packaged
from provider import server
from provider.clearing import measure_costs
from regvault.guest.architecture import ARCHITECTURES
from report import Report
from xom.suite import ALGORITHMS, HMAC, SIZES, add_throughput, measurements, provider_configuration

PARTS = ["evp", "nginx", "clearing"]
SMALLEST_JUDGED = 1024
ROUNDS = 7


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--only", action="append", choices=PARTS, help="measure this part")
    parser.add_argument("--openssl", type=Path, metavar="PREFIX", help="EVP's peer; default: 4.0")


def add_evp(report: Report, openssl: Path) -> None:
    ciphers = [name for name in ALGORITHMS if name != HMAC]
    measured = measurements("provider", ciphers, openssl)
    for name, measurement in measured.items():
        add_throughput(report, name, measurement, None)
    ratios = (m.worst(size) for m in measured.values() for size in SIZES if size >= SMALLEST_JUDGED)
    report.figures["provider_worst_ratio"] = round(min(ratios), 3)


def add_nginx(report: Report) -> None:
    """Judged by the server's CPU time, since wrk may be what limits the rate."""
    rows = [["", "default: us", "requests/s", "xom: us", "requests/s", "overhead"]]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        server.prepare(folder)
        with (
            server.serving(folder, Path(os.devnull)) as peer,
            server.serving(folder, provider_configuration(folder)) as ours,
        ):
            for label, keep_alive in (("new_connection", False), ("keep_alive", True)):
                rounds = [(peer.load(keep_alive), ours.load(keep_alive)) for _ in range(ROUNDS)]
                ratio = statistics.median(
                    b.cpu_microseconds / a.cpu_microseconds for a, b in rounds
                )
                report.figures[f"nginx_{label}_overhead_pct"] = round(100 * (ratio - 1), 2)
                row = [label.replace("_", " ")]
                for loads in zip(*rounds, strict=True):
                    row.append(f"{statistics.median(load.cpu_microseconds for load in loads):.1f}")
                    row.append(f"{statistics.median(load.requests_a_second for load in loads):.0f}")
                rows.append([*row, f"{ratio - 1:+.1%}"])
    overheads = [value for figure, value in report.figures.items() if figure.startswith("nginx_")]
    report.figures["nginx_overhead_pct"] = max(overheads)
    report.add_table("nginx, TLS 1.3 (native CPU time of the server for each request)", rows)


def add_clearing(report: Report) -> None:
    rows = [["", "call", "call with a page fault"]]
    for architecture in ARCHITECTURES:
        stock, driver, *others = measure_costs(architecture)
        for cost in (stock, driver, *others):
            rows.append(
                [f"{architecture}, {cost.enforcement}", f"{cost.call}", f"{cost.faulting_call}"]
            )
        added = driver.faulting_call - stock.faulting_call
        report.figures[f"clearing_instructions_{architecture}"] = added
    report.add_table("A stub that works on one word (instructions, the kernel's included)", rows)


def measure(args: argparse.Namespace) -> Report:
    report, parts = Report(), args.only or PARTS
    if "evp" in parts:
        add_evp(report, args.openssl or packaged.newest_openssl())
    if "nginx" in parts:
        add_nginx(report)
    if "clearing" in parts:
        add_clearing(report)
    return report
