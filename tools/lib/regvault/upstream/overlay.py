# SPDX-License-Identifier: MIT
"""Lists our files that join an upstream tree: overlay/, and those that overlay.map names."""

import glob
from pathlib import Path

from regvault.errors import Failure
from regvault.paths import BUILD, ROOT, read_list


def overlay_files(fork: Path) -> dict[str, Path]:
    """Each path in the tree, with the file that belongs there."""
    overlay = fork / "overlay"
    files = {
        str(path.relative_to(overlay)): path
        for path in sorted(overlay.rglob("*"))
        if path.is_file() and not path.name.startswith(".")
    }
    for pattern, destination in mappings(fork):
        matches = sorted(map(Path, glob.glob(pattern)))
        if not matches:
            raise Failure(f"{fork / 'overlay.map'}: nothing matches {pattern}")
        for path in matches:
            into_folder = "*" in pattern or destination.endswith("/")
            files[str(Path(destination, path.name)) if into_folder else destination] = path
    return files


def mappings(fork: Path) -> list[tuple[str, str]]:
    """The lines of overlay.map, as an absolute pattern and a path in the tree."""
    manifest = fork / "overlay.map"
    result = []
    for line in read_list(manifest) if manifest.exists() else []:
        source, arrow, destination = (part.strip() for part in line.partition("->"))
        if not arrow:
            raise Failure(f"{manifest}: '{line}' is not 'SOURCE -> PATH/IN/TREE'")
        relative = source.removeprefix("@generated@/")
        base = ROOT if relative == source else BUILD / "generated"
        result.append((f"{glob.escape(str(base))}/{relative}", destination))
    return result
