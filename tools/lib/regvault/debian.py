# SPDX-License-Identifier: MIT
"""Downloads Debian packages through a private apt state, leaving the machine's own alone."""

import platform
import re
import time
from collections.abc import Sequence
from pathlib import Path

from regvault.errors import Failure, capture
from regvault.paths import CACHE, locked

KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"
DOWNLOADS = CACHE / "downloads"
# Mirrors drop replaced packages, so an old index names files that are gone.
INDEX_LIFETIME_SECONDS = 6 * 3600


def host_suites() -> dict[str, str]:
    """This release's suites in the machine's apt configuration, each with its mirror."""
    codename = platform.freedesktop_os_release().get("VERSION_CODENAME", "")
    listing = capture(
        [
            *("apt-get", "indextargets", "--no-release-info"),
            *("--format", "$(RELEASE) $(REPO_URI)", "Component: main", "Created-By: Packages"),
        ],
        "cannot read the apt configuration",
    )
    entries = [(suite, mirror) for suite, mirror in map(str.split, listing.splitlines())]
    # Other vendors name their suites after the release too; only Debian has "-updates".
    debian_mirrors = {mirror for suite, mirror in entries if suite == f"{codename}-updates"}
    entries.sort(key=lambda entry: entry[1] in debian_mirrors)
    known = [codename, *(f"{codename}-{part}" for part in ("updates", "security", "backports"))]
    suites = {suite: mirror for suite, mirror in entries if suite in known}
    if codename not in suites:
        raise Failure(f"apt has no Debian mirror for '{codename}'; RegVault builds on Debian 12")
    return suites


def host_architecture() -> str:
    return capture(["dpkg", "--print-architecture"], "cannot ask dpkg for the architecture").strip()


def upstream_version(version: str) -> str:
    """'1:10.0.2+ds-2' gives '10.0.2'."""
    return re.split(r"[^0-9.]", version.split(":")[-1])[0]


class Archive:
    """One suite, or the machine's own suites, for source packages or one architecture."""

    def __init__(self, suite: str | None = None, architecture: str = "source") -> None:
        self.suite = suite
        self.architecture = architecture
        self.state = CACHE / "apt" / f"{suite or 'host'}-{architecture}"

    def versions(self, package: str) -> list[str]:
        """The versions on offer, newest first."""
        listing = self._apt("apt-cache", ["madison", package], f"cannot look up {package}")
        rows = ([cell.strip() for cell in line.split("|")] for line in listing.splitlines())
        return [row[1] for row in rows if row[0].split(":")[0] == package]

    def download_source(self, package: str, version: str) -> Path:
        """Returns the .dsc file; the files that it names are beside it."""
        request = ["source", "--download-only", "--only-source", f"{package}={version}"]
        self._apt("apt-get", request, f"cannot download the source of {package} {version}")
        return DOWNLOADS / f"{package}_{version.split(':')[-1]}.dsc"

    def download(self, packages: Sequence[str]) -> list[Path]:
        """Returns the .deb files of `packages`, each a NAME or NAME=VERSION."""
        what = f"cannot download {' '.join(packages)}"
        # Run elsewhere than in DOWNLOADS: apt does not list the files that it finds there.
        listing = self._apt("apt-get", ["download", "--print-uris", *packages], what, self.state)
        self._apt("apt-get", ["download", *packages], what)
        return [DOWNLOADS / line.split()[1] for line in listing.splitlines()]

    def with_dependencies(self, packages: Sequence[str]) -> list[str]:
        """Everything that installing `packages` on an empty system would install."""
        request = ["install", "--simulate", "--no-install-recommends", "--", *packages]
        listing = self._apt("apt-get", request, f"cannot resolve {' '.join(packages)}")
        return re.findall(r"^Inst (\S+)", listing, re.MULTILINE)

    def _apt(self, tool: str, request: Sequence[str], what: str, cwd: Path = DOWNLOADS) -> str:
        with locked(DOWNLOADS):
            DOWNLOADS.mkdir(exist_ok=True)
            self._update_index()
            return capture([tool, *self._options(), *request], what, cwd)

    def _options(self) -> list[str]:
        settings = {
            "Dir::Etc::SourceList": self.state / "sources.list",
            "Dir::Etc::SourceParts": "-",
            "Dir::Etc::PreferencesParts": "-",
            "Dir::State::Lists": self.state / "lists",
            "Dir::State::status": "/dev/null",
            "Dir::Cache": self.state,
            "Dir::Cache::pkgcache": "pkgcache.bin",
            "Dir::Cache::srcpkgcache": "srcpkgcache.bin",
            "Debug::NoLocking": "true",
        }
        if self.architecture != "source":
            settings["APT::Architecture"] = settings["APT::Architectures"] = self.architecture
        return [f"-o{name}={value}" for name, value in settings.items()]

    def _update_index(self) -> None:
        stamp = self.state / "updated"
        if stamp.exists() and time.time() - stamp.stat().st_mtime < INDEX_LIFETIME_SECONDS:
            return
        suites = host_suites()
        if self.suite:
            suites = {self.suite: suites[min(suites, key=len)]}
        if self.architecture == "source":
            kind, index = "deb-src", "Sources"
        else:
            kind, index = "deb", "Packages"
        components = "main non-free" if self.suite else "main"
        (self.state / "lists" / "partial").mkdir(parents=True, exist_ok=True)
        (self.state / "sources.list").write_text(
            "".join(
                f"{kind} [signed-by={KEYRING} target={index}] {mirror} {suite} {components}\n"
                for suite, mirror in suites.items()
            )
        )
        update = ["apt-get", *self._options(), "update", "--error-on=any"]
        capture(update, f"cannot read the index of {', '.join(suites)}")
        stamp.touch()
