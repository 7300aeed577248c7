# SPDX-License-Identifier: MIT
"""Native throughput and key set-up time of libxom's algorithms, beside OpenSSL's."""

import argparse
import sys
import tempfile
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from packaged import newest_openssl
from regvault.errors import Failure, capture
from regvault.paths import BUILD
from report import Report
from xom.program import build_program

HMAC = "hmac-sha256"
ALGORITHMS = [
    *(f"aes-{bits}-{mode}" for mode in ("ctr", "xts", "gcm") for bits in (128, 256)),
    *("chacha20-poly1305", HMAC),
]
INTERFACES = {
    "one-shot": "xom_crypt, xom_seal and the like",
    "stream": "a stream, given each message in one piece",
    "tls": "the same, but AEAD messages are TLS 1.3 records, with one more byte on its own",
    "provider": "the peer's own EVP calls, on the xom provider",
}
# 1,400 bytes fill a network packet, and are a whole number of nobody's blocks.
SIZES = [16, 64, 256, 1024, 1400, 4096, 16384, 1 << 20]
BULK = 16384
# Each is for aligned encryption.
HEADLINES = {
    "ctr_16k_ratio": ("aes-128-ctr", 16384),
    "gcm_16k_ratio": ("aes-128-gcm", 16384),
    "gcm_1k_ratio": ("aes-128-gcm", 1024),
    "hmac_64_ratio": (HMAC, 64),
}
KEY_SETUP_HEADLINE = ("aes-128-ctr", "aes-128-gcm")
# Whether it encrypts, and whether the buffers are aligned.
WAYS = list(product((True, False), repeat=2))


@dataclass
class Race:
    """Nanoseconds for one call."""

    ours: float
    theirs: float

    @property
    def speedup(self) -> float:
        return self.theirs / self.ours


@dataclass
class Measurement:
    peer: str
    enforcement: str
    variant: str
    key_setup: Race
    # By size, and then in the order of WAYS.
    messages: dict[int, list[Race]]

    def worst(self, size: int) -> float:
        return min(race.speedup for race in self.messages[size])


def provider_configuration(folder: Path) -> Path:
    """The shipped one, for a machine that may not enforce."""
    shipped = BUILD / "lib/ossl-modules/xom.cnf"
    (folder / "xom.cnf").write_text(f'.include "{shipped}"\n[xom_provider]\nallow_unenforced = 1\n')
    return folder / "xom.cnf"


def run(program: Path, interface: str, request: str) -> Measurement:
    """`request` is ALGORITHM or ALGORITHM:VARIANT."""
    configuration = provider_configuration(program.parent)
    command = ["env", f"XOM_CONF={configuration}", str(program), interface, request]
    output = capture([*command, *map(str, SIZES)], f"cannot measure {request}")
    version, enforcement, variant, key_setup, *lines = output.splitlines()
    cells = {
        (int(size), encrypts == "1", aligned == "1"): Race(float(ours), float(theirs))
        for size, encrypts, aligned, ours, theirs in map(str.split, lines)
    }
    messages = {
        size: [cells[size, encrypts, aligned] for encrypts, aligned in WAYS] for size in SIZES
    }
    setup = Race(*map(float, key_setup.split()))
    return Measurement(f"OpenSSL {version}", enforcement, variant, setup, messages)


def measurements(
    interface: str, names: list[str], openssl: Path | None, variant: str | None = None
) -> dict[str, Measurement]:
    """By algorithm. The peer is the OpenSSL in that prefix, or else the system's."""
    measured = {}
    with tempfile.TemporaryDirectory() as folder:
        program = build_program(Path(folder, "measure"), openssl)
        for name in names:
            print(f"Measuring {name}", file=sys.stderr, flush=True)
            measured[name] = run(program, interface, f"{name}:{variant}" if variant else name)
    return measured


def add_throughput(report: Report, name: str, new: Measurement, old: Measurement | None) -> None:
    forwards, backwards = ("sign", "verify") if name == HMAC else ("encrypt", "decrypt")
    heading = ["bytes", "libxom", new.peer, forwards, "unaligned", backwards, "unaligned"]
    rows = [[*heading, *([f"worst to {old.peer}"] if old else [])]]
    for size, races in new.messages.items():
        speeds = [f"{size / time:.2f}" for time in (races[0].ours, races[0].theirs)]
        ratios = [*(race.speedup for race in races), *([old.worst(size)] if old else [])]
        rows.append([str(size), *speeds, *(f"{ratio:.2f}x" for ratio in ratios)])
    report.add_table(f"{name}, {new.variant} (native CPU time: GB/s, then ratios)", rows)


def add_key_setup(report: Report, measured: dict[str, Measurement]) -> None:
    first = next(iter(measured.values()))
    rows = [["", "libxom", first.peer, "ratio"]]
    for name, measurement in measured.items():
        race = measurement.key_setup
        times = [f"{time / 1000:.2f}" for time in (race.ours, race.theirs)]
        rows.append([name, *times, f"{1 / race.speedup:.1f}x"])
    title = f"Making and freeing a key (native CPU time, us; enforcement: {first.enforcement})"
    report.add_table(title, rows)


def figures(measured: dict[str, Measurement]) -> dict[str, float]:
    """Those that the measured algorithms give."""
    cells = {(name, size): m.worst(size) for name, m in measured.items() for size in SIZES}
    bulk = [cells.pop((name, size)) for name, size in list(cells) if name == HMAC and size >= BULK]
    costs = {name: 1 / m.key_setup.speedup for name, m in measured.items()}
    found = {
        **{
            figure: measured[name].messages[size][0].speedup
            for figure, (name, size) in HEADLINES.items()
            if name in measured
        },
        "worst_ratio": min(cells.values()),
        "hmac_bulk_ratio": min(bulk, default=0),
        "key_setup_ratio": max(costs.get(name, 0) for name in KEY_SETUP_HEADLINE),
        "worst_key_setup_ratio": max(costs.values()),
    }
    return {figure: round(value, 3) for figure, value in found.items() if value}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--only", default="", metavar="TEXT", help="algorithms with TEXT in name")
    parser.add_argument("--variant", help="default: the fastest that this CPU has")
    parser.add_argument(
        "--interface",
        choices=INTERFACES,
        default="one-shot",
        help="; ".join(f"{name}: {meaning}" for name, meaning in INTERFACES.items()),
    )
    parser.add_argument(
        "--openssl",
        type=Path,
        metavar="PREFIX",
        help="the only peer; default: 4.0 and the system's",
    )


def measure(args: argparse.Namespace) -> Report:
    names = [name for name in ALGORITHMS if args.only.lower() in name]
    if not names:
        raise Failure(f"no algorithm has '{args.only}' in its name: {', '.join(ALGORITHMS)}")
    if args.variant and args.interface == "provider":
        raise Failure("the provider always takes the fastest variant; leave out --variant")
    measured = measurements(args.interface, names, args.openssl or newest_openssl(), args.variant)
    system = {} if args.openssl else measurements(args.interface, names, None, args.variant)
    report = Report()
    for name in names:
        add_throughput(report, name, measured[name], system.get(name))
    add_key_setup(report, measured)
    report.figures = figures(measured)
    rows = [[figure, f"{value:.2f}"] for figure, value in report.figures.items()]
    report.add_table("Ratios", [["", "libxom / peer"], *rows])
    return report
