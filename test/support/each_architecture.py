# SPDX-License-Identifier: MIT
"""A lit format that runs each test once for each architecture.

A line "ARCHITECTURES: NAME" in a test restricts it, and so does `lit --param arch=NAME`. A test
sees its architecture as a feature, and as %{arch}, %{kbuild-arch} and the compiler %{cc}.
"""

import copy
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lit.formats import ShTest  # type: ignore[import-untyped]
from lit.Test import Test  # type: ignore[import-untyped]

from regvault.guest.architecture import ARCHITECTURES, Architecture


class ArchitectureTest(Test):  # type: ignore[misc]
    """Named FOLDER/ARCHITECTURE/FILE, which also gives it temporary files of its own."""

    def __init__(self, suite: Any, path: tuple[str, ...], config: Any, arch: Architecture) -> None:
        config = copy.copy(config)
        config.available_features = {*config.available_features, arch.name}
        # lit substitutes in order, so the folder's own substitutions can use these.
        config.substitutions = [
            *config.substitutions,
            ("%{cc}", dict(config.substitutions)[f"%{{{arch.name}}}"]),
            ("%{arch}", arch.name),
            ("%{kbuild-arch}", arch.kbuild_name),
        ]
        super().__init__(suite, (*path[:-1], arch.name, path[-1]), config)
        self._source = str(suite.getSourcePath(path))

    def getSourcePath(self) -> str:
        return self._source


class EachArchitecture(ShTest):  # type: ignore[misc]
    def getTestsForPath(
        self, suite: Any, path: tuple[str, ...], lit_config: Any, config: Any
    ) -> Iterator[ArchitectureTest]:
        for test in super().getTestsForPath(suite, path, lit_config, config):
            only = re.search(r"\bARCHITECTURES: (.*)", Path(test.getSourcePath()).read_text())
            for name in only[1].split() if only else ARCHITECTURES:
                if lit_config.params.get("arch", name) == name:
                    yield ArchitectureTest(suite, path, config, ARCHITECTURES[name])
