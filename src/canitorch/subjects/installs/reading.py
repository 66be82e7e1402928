"""The tables of what goes with each release: wheels, builds, pairings, headers and symbols."""

import re
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path

from packaging.version import Version

from canitorch.core.grouping import grouped
from canitorch.core.matrix.loading import load_matrix
from canitorch.core.matrix.model import Matrix
from canitorch.core.project import MATRIX_FILE, SHIPPED, SHIPPED_RESULTS
from canitorch.core.releases import ReleaseSet
from canitorch.probe.removed_from_python import REMOVED
from canitorch.probe.symbols import OF_TORCH, symbol_key
from canitorch.store.census.reading import TableReader
from canitorch.subjects.installs.model import (
    BUILDS,
    HEADERS,
    PAIRINGS,
    SYMBOLS,
    WHEELS,
    BuildEntry,
    Pairing,
    Platform,
    Wheels,
)

# The wheels have also carried headers that a system may have.
OWN_HEADER = re.compile(r"(torch|ATen|c10|c10d|caffe2|TH[A-Z]*)/")

NUMPY, COMPILE = "numpy", "torch.compile"  # rows of the pairings, beside each companion's name
TRITON = "triton"  # a row of the wheels: what an installer brings with torch
REMOVED_FROM_PYTHON = REMOVED
MEASURED_PLATFORM: Platform = "linux-x86_64"
WITH_PKG_RESOURCES = "setuptools<70"  # 1.10 imports it, and does not declare it


class InstallCensus:
    """A release that a table lacks is left out of its answer."""

    key_of = staticmethod(symbol_key)
    torch_symbol = OF_TORCH

    def __init__(self, matrix: Matrix, stores: Sequence[Path]) -> None:
        self.matrix = matrix
        self.known = matrix.known
        self._wheels = TableReader(WHEELS, stores, matrix)
        self._builds = TableReader(BUILDS, stores, matrix)
        self._headers = TableReader(HEADERS, stores, matrix)
        self._symbols = TableReader(SYMBOLS, stores, matrix)
        self._pairings = TableReader(PAIRINGS, stores, matrix)
        self._tried = cache(self._by_release)
        # The site asks for these thousands of times.
        self.versions, self.pythons = cache(self._versions), cache(self._pythons)
        self.pairings = cache(self._tried_with)

    @cached_property
    def releases(self) -> ReleaseSet:
        """Those whose wheels are listed, oldest first."""
        return self.known.where(self._wheels.row("torch").get)

    def _versions(self, package: str, torch: str) -> dict[str, Wheels]:
        """Those that are declared for this release, oldest first."""
        entry = self._wheels.row(package).get(torch)
        return {v: entry.versions[v] for v in sorted(entry.versions, key=Version)} if entry else {}

    def usable_versions(self, package: str, torch: str) -> list[str]:
        """Those that were not seen to fail."""
        tried = self.pairings(package, torch)
        return [v for v in self.versions(package, torch) if v not in tried or tried[v].works]

    def wheels(self, torch: str) -> Wheels:
        return self.versions("torch", torch).get(torch, {})

    def _pythons(self, torch: str, platform: Platform | None = None) -> list[str]:
        wheels = self.wheels(torch).items()
        found = {python for place, on in wheels if platform in (None, place) for python in on}
        return sorted(found, key=Version)

    def build(self, torch: str) -> BuildEntry | None:
        return self._builds.row("build").get(torch)

    def _tried_with(self, subject: str, torch: str) -> dict[str, Pairing]:
        """By the version that was tried, oldest first."""
        tried = {each.version: each for each in self._tried(subject).get(torch, ())}
        return {version: tried[version] for version in sorted(tried, key=Version)}

    def takes_numpy(self, major: int, torch: str) -> bool | None:
        tried = [
            e.works for v, e in self.pairings(NUMPY, torch).items() if Version(v).major == major
        ]
        return tried[-1] if tried else None

    def headers(self) -> list[str]:
        return self._headers.find()

    def with_header(self, header: str) -> dict[str, bool]:
        row = self._headers.row(header)
        return {torch: row[torch] is not None for torch in self.known if torch in row}

    def with_symbol(self, symbol: str) -> dict[str, bool]:
        return self.with_symbol_key(symbol_key(symbol))

    def with_symbol_key(self, key: str) -> dict[str, bool]:
        row = self._symbols.row(key)
        return {torch: row[torch] is not None for torch in self.known if torch in row}

    def headers_by_history(self) -> list[list[str]]:
        return self._headers.keys_by_row()

    def symbols_by_history(self) -> list[list[str]]:
        return self._symbols.keys_by_row()

    def _by_release(self, subject: str) -> dict[str, list[Pairing]]:
        found = self._pairings.in_every_setup(subject)
        return grouped((column.torch, entry) for column, entry in found if not entry.is_gap)


@cache
def shipped_tables() -> InstallCensus:
    return InstallCensus(load_matrix(SHIPPED / MATRIX_FILE), [SHIPPED_RESULTS])
