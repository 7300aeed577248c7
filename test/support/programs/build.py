# SPDX-License-Identifier: MIT
"""One recipe, built one way."""

import re
import shutil
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from programs import toolchain
from programs.recipes import INPUTS, Recipe
from programs.toolchain import HARDEN, LINK, Command
from regvault.errors import Failure, capture

AUDITED_POINTER = re.compile(r"^pointer: \S+ is (?:exempt \()?([a-z-]+)", re.MULTILINE)


def hardening_flags(recipe: Recipe) -> list[str]:
    ignorelist = INPUTS / f"{recipe.name}.ignorelist"
    return [HARDEN, *([f"-fsanitize-ignorelist={ignorelist}"] if ignorelist.exists() else [])]


@dataclass(frozen=True)
class Build:
    recipe: Recipe
    architecture: str
    flags: Sequence[str]
    folder: Path

    def object_of(self, source: Path) -> Path:
        return self.folder / f"{source.stem}.o"

    @property
    def objects(self) -> list[Path]:
        return [self.object_of(source) for source in self.recipe.sources]

    def compile_command(self, source: Path) -> Command:
        self.folder.mkdir(parents=True, exist_ok=True)
        return [*self._clang(), *self.recipe.flags, "-c", source, "-o", self.object_of(source)]

    def compile(self) -> None:
        for source in self.recipe.sources:
            capture(self.compile_command(source), f"cannot compile {source}")

    def link(self) -> None:
        for main in self.recipe.mains:
            objects = [self.object_of(source) for source in [main, *self.recipe.library]]
            command = [*self._clang(), *LINK, "-static", *objects, "-lm"]
            capture([*command, "-o", self.folder / main.stem], f"cannot link {main.stem}")

    def run(self, emulator_options: Command = ()) -> list[bytes]:
        """Runs each workload, and returns their results."""
        scratch = self.folder / "scratch"
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir()
        results = []
        for workload in self.recipe.workloads:
            program = self.folder / workload.program
            command = [*toolchain.on_model(program, emulator_options), *workload.arguments]
            ran = toolchain.execute(command, scratch)
            if ran.status != 0:
                raise Failure(f"{program} ended with {ran.ending}\n{ran.errors[-2000:]}")
            if workload.result:
                results.append((scratch / workload.result).read_bytes())
            else:
                results.append(ran.output + ran.errors.encode())
            if not results[-1]:
                raise Failure(f"{program} gave no result")
            if workload.save_as:
                (scratch / workload.save_as).write_bytes(ran.output)
        return results

    def require_same(self, results: list[bytes], plain_results: list[bytes]) -> None:
        for workload, ours, plain in zip(
            self.recipe.workloads, results, plain_results, strict=True
        ):
            if ours != plain:
                (self.folder / "result").write_bytes(ours)
                (self.folder / "plain-result").write_bytes(plain)
                raise Failure(f"{workload.program}: {self.folder}/result is not plain-result")

    def audit(self) -> Counter[str]:
        """How many function pointers are protected, and exempt for each reason. Fails on a miss."""
        programs = [self.folder / main.stem for main in self.recipe.mains]
        command: Command = [toolchain.tool("regvault"), "audit", "--list", *programs]
        listing = capture(command, f"the audit of {self.folder} failed")
        pointers = Counter(AUDITED_POINTER.findall(listing))
        if not pointers["protected"] or "protected: main in " not in listing:
            raise Failure(f"the programs in {self.folder} are not hardened")
        return pointers

    def _clang(self) -> Command:
        return [*toolchain.clang(self.architecture), *self.flags]
