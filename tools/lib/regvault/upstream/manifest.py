# SPDX-License-Identifier: MIT
"""Reads the manifest of upstream versions."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from regvault.errors import Failure
from regvault.paths import ROOT

MANIFEST = ROOT / "cmake" / "upstreams.toml"


@dataclass(frozen=True)
class Upstream:
    """One table of the manifest, which explains the fields."""

    name: str
    series: str
    source: str = ""
    binary: str = ""
    wheel: str = ""
    folder: str = ""
    suite: str | None = None
    fork: str = ""
    match_installed: list[str] = field(default_factory=list)
    omit: list[str] = field(default_factory=list)
    only: list[str] = field(default_factory=list)

    @property
    def package(self) -> str:
        return self.source or self.binary

    @property
    def fork_directory(self) -> Path:
        return ROOT / self.fork


def load(name: str, manifest: Path = MANIFEST) -> Upstream:
    tables = tomllib.loads(manifest.read_text("utf-8-sig"))
    if name not in tables:
        raise Failure(f"no upstream is called '{name}'; choose from {', '.join(tables)}")
    return Upstream(name=name, **tables[name])
