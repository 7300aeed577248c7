# SPDX-License-Identifier: MIT
"""Runs linters on the project's own files."""

import argparse
import subprocess
from collections.abc import Callable
from pathlib import Path

from regvault.errors import Failure, capture, run_main
from regvault.lint.clang_tidy import clang_tidy
from regvault.lint.verilator import verilator
from regvault.paths import BUILD, ROOT

VENV = BUILD / "venv" / "bin"


def succeeds(*command: str | Path) -> bool:
    return subprocess.run(command, cwd=ROOT, check=False).returncode == 0


def with_suffix(files: list[Path], *suffixes: str) -> list[Path]:
    return [file for file in files if file.name.endswith(suffixes)]


def run_by(files: list[Path], *interpreters: str) -> list[Path]:
    def first_line(file: Path) -> str:
        with file.open() as text:
            return text.readline().strip()

    lines = {file: first_line(file) for file in files if not file.suffix}
    return [f for f, line in lines.items() if line.startswith("#!") and line.endswith(interpreters)]


def clang_format(files: list[Path], fix: bool) -> bool:
    sources = with_suffix(files, ".c", ".cpp", ".h", ".c.inc")
    mode = ["-i"] if fix else ["--dry-run", "--Werror"]
    return not sources or succeeds("clang-format-22", *mode, *sources)


def ruff(files: list[Path], fix: bool) -> bool:
    sources = with_suffix(files, ".py", "lit.local.cfg") + run_by(files, "python3")
    if not sources:
        return True
    formatted = succeeds(VENV / "ruff", "format", *([] if fix else ["--diff"]), *sources)
    return succeeds(VENV / "ruff", "check", *(["--fix"] if fix else []), *sources) and formatted


def mypy(files: list[Path], fix: bool) -> bool:
    sources = [file for file in with_suffix(files, ".py") if ROOT / "test" not in file.parents]
    return not sources or succeeds(VENV / "mypy", f"--cache-dir={BUILD / 'mypy'}", *sources)


def shellcheck(files: list[Path], fix: bool) -> bool:
    scripts = with_suffix(files, ".sh") + run_by(files, "sh")
    return not scripts or succeeds("shellcheck", *scripts)


LINTERS: dict[str, Callable[[list[Path], bool], bool]] = {
    "clang-format": clang_format,
    "clang-tidy": lambda files, _: clang_tidy(with_suffix(files, ".c", ".cpp")),
    "mypy": mypy,
    "ruff": ruff,
    "shellcheck": shellcheck,
    "verilator": lambda files, _: verilator(with_suffix(files, ".sv")),
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="lint", description=__doc__)
    parser.add_argument("--fix", action="store_true", help="reformat instead of complaining")
    parser.add_argument("--only", action="append", choices=LINTERS, help="run this linter")
    parser.add_argument("paths", nargs="*", type=Path, help="files or folders; by default, all")
    args = parser.parse_args()
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--"]
    names = capture([*listing, *(p.resolve() for p in args.paths)], "cannot list files", ROOT)
    files = [ROOT / name for name in names.split("\0") if (ROOT / name).is_file()]
    if not files:
        raise Failure("no file of the project is there")
    if failed := [name for name in args.only or LINTERS if not LINTERS[name](files, args.fix)]:
        raise Failure(f"{', '.join(failed)} found problems")
    return 0


run_main(main)
