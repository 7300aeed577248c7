# SPDX-License-Identifier: MIT
"""Runs lit, and ends with one line of counts."""

import argparse
import json
import subprocess
from collections import Counter

from regvault.errors import Failure, run_main
from regvault.paths import BUILD


def main() -> int:
    parser = argparse.ArgumentParser(prog="check", description=__doc__)
    parser.add_argument("suites", nargs="*", default=[""], help="folders or files under test/")
    args = parser.parse_args()
    report = BUILD / "test" / "results.json"
    report.unlink(missing_ok=True)
    options = ["--verbose", "--show-unsupported", f"--output={report}"]
    suites = [BUILD / "test" / suite.removeprefix("test/") for suite in args.suites]
    status = subprocess.run([BUILD / "venv/bin/lit", *options, *suites], check=False).returncode
    if not report.exists():
        raise Failure("lit ran no tests")
    results = Counter(test["code"] for test in json.loads(report.read_text())["tests"])
    passed, skipped = results["PASS"], results["UNSUPPORTED"]
    failed = results.total() - passed - skipped
    print(f"{passed} passed, {failed} failed" + (f", {skipped} skipped" if skipped else ""))
    return 1 if status or failed else 0


if __name__ == "__main__":
    run_main(main)
