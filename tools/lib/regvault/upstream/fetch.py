# SPDX-License-Identifier: MIT
"""Provides an upstream's pristine source in the cache."""

import sys
import tempfile
from pathlib import Path

from regvault.debian import Archive, host_architecture, upstream_version
from regvault.errors import Failure, capture
from regvault.packages import installed_versions
from regvault.paths import BUILD, CACHE, creating_directory, locked
from regvault.upstream.manifest import Upstream

SOURCES = CACHE / "sources"


def pristine_tree(upstream: Upstream) -> Path:
    """The unpacked source. A cached version of the series is used without asking the mirror."""
    with locked(SOURCES / upstream.name):
        if upstream.wheel:
            return _unpacked_wheel(upstream)
        archive = Archive(upstream.suite, "source" if upstream.source else host_architecture())
        version = required_version(upstream) or _cached_version(upstream)
        if not version or not _tree(upstream, version).exists():
            version = _offered_version(upstream, archive, version)
            _unpack(upstream, archive, version)
        return _tree(upstream, version)


def required_version(upstream: Upstream) -> str | None:
    """The one version whose source agrees with the installed libraries, if that matters."""
    if not upstream.match_installed:
        return None
    installed = installed_versions()
    versions = {name: installed.get(name, "missing") for name in upstream.match_installed}
    version = versions[upstream.match_installed[0]]
    if len(set(versions.values())) > 1 or not in_series(upstream, version):
        found = ", ".join(f"{name} is {version}" for name, version in versions.items())
        raise Failure(
            f"version mismatch: {upstream.name} needs one {upstream.series} version, but {found}"
        )
    return version


def in_series(upstream: Upstream, version: str) -> bool:
    return f"{upstream_version(version)}.".startswith(f"{upstream.series}.")


def _tree(upstream: Upstream, version: str) -> Path:
    return SOURCES / upstream.name / version.split(":")[-1]


def _cached_version(upstream: Upstream) -> str | None:
    trees = sorted((SOURCES / upstream.name).glob("*"), key=lambda tree: tree.stat().st_ctime)
    whole = [tree.name for tree in trees if tree.suffix != ".partial"]
    return next((name for name in reversed(whole) if in_series(upstream, name)), None)


def _offered_version(upstream: Upstream, archive: Archive, required: str | None) -> str:
    offered = archive.versions(upstream.package)
    for version in offered:
        if version == required or (not required and in_series(upstream, version)):
            return version
    problem = f"version mismatch: Debian offers {upstream.package} {', '.join(offered) or 'none'}"
    if required:
        packages = " ".join(upstream.match_installed)
        raise Failure(f"{problem}, but {required} is installed. Run: apt-get install {packages}")
    option = f"-DREGVAULT_{upstream.name.upper()}_SOURCE"
    raise Failure(f"{problem}, not {upstream.series}. Name a local tree with {option}=DIR")


def _unpacked_wheel(upstream: Upstream) -> Path:
    tree = _tree(upstream, upstream.series)
    if not tree.exists():
        print(f"Fetching {upstream.wheel} {upstream.series}", file=sys.stderr, flush=True)
        with creating_directory(tree) as partial, tempfile.TemporaryDirectory(dir=CACHE) as files:
            pip: list[str | Path] = [BUILD / "venv/bin/python", "-m", "pip", "install"]
            options = ["--no-deps", "--only-binary=:all:", "--no-compile", "--target", files]
            request = f"{upstream.wheel}=={upstream.series}"
            capture([*pip, *options, request], f"cannot download {upstream.wheel}")
            Path(files, upstream.folder).rename(partial)
    return tree


def _unpack(upstream: Upstream, archive: Archive, version: str) -> None:
    print(f"Fetching {upstream.package} {version}", file=sys.stderr, flush=True)
    what = f"cannot unpack {upstream.package}"
    with creating_directory(_tree(upstream, version)) as tree:
        if upstream.source:
            # apt has already checked the files against the signed index.
            description = archive.download_source(upstream.source, version)
            capture(["dpkg-source", "--no-check", "--no-copy", "-x", description, tree], what)
            return
        (package,) = archive.download([f"{upstream.binary}={version}"])
        with tempfile.TemporaryDirectory(dir=CACHE) as contents:
            capture(["dpkg-deb", "--extract", package, contents], what)
            # Smaller tarballs beside the source are add-ons, such as GCC's Modula-2.
            tarballs = Path(contents).glob("usr/src/**/*.tar.xz")
            tarball = max(tarballs, key=lambda path: path.stat().st_size)
            members = ["--wildcards", *(f"*/{name}" for name in upstream.only)]
            tree.mkdir()
            capture(["tar", "-xf", tarball, "--strip-components=1", "-C", tree, *members], what)
