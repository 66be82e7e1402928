"""Reads each new version's wheel, or asks for its metadata alone."""

import re
import sys
from collections import deque
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import Distribution
from pathlib import Path
from shutil import rmtree
from typing import Any

from packaging.version import Version

from canitorch.cells.envs.builder import BuildFailed
from canitorch.cells.envs.builder.extras import empty_torch_wheel
from canitorch.cells.envs.builder.installer import uv_pip
from canitorch.cells.envs.package_index import (
    CHECK_SETTINGS,
    PARALLEL_QUESTIONS,
    PLATFORM,
    Listed,
    NoSolution,
    ask_each,
    listed_versions,
)
from canitorch.core.errors import CouldNotRun
from canitorch.core.garbage_collector import garbage_collector_paused
from canitorch.core.grouping import grouped
from canitorch.core.project import cache_folder
from canitorch.core.scratch import scratch_folder
from canitorch.source.exports import Names, PackageReader
from canitorch.store.census.model import CensusTable, Column
from canitorch.store.census.recording import Measured, Taken
from canitorch.store.records import Setup
from canitorch.subjects.census_plan import CensusPlan
from canitorch.subjects.installs.measuring import FROM_THE_INDEX
from canitorch.subjects.libraries.model import key_of
from canitorch.subjects.libraries.resolving import pins_for
from canitorch.subjects.packages.model import (
    ANY_RELEASE,
    GONE,
    PACKAGE_NAMES,
    PACKAGE_WHEELS,
    ModuleNames,
    PackageWheel,
)
from canitorch.subjects.packages.reading import PackageCensus

PYTHONS = ("3.12", "3.14", "3.10", "3.8", "3.7", "3.6")
BOUND = r"[<>=!~]=?[\w.*+]*[\w*]"
Modules = Mapping[str, Names]


class PackagePlan(CensusPlan):
    tables = (PACKAGE_NAMES, PACKAGE_WHEELS)  # a version counts as read once its names are stored

    def without_cells(self) -> Taken:
        """Each package is stored when it is done."""
        if set(self.tables).isdisjoint(self.work.tables) or not self.work.default_wheels:
            return []
        matrix, stored = self.work.matrix, PackageCensus(self.work.matrix, self.work.store.layers)
        declared = [*matrix.packages.declared, "torch"]  # for the day of each release

        def new_ones(name: str) -> dict[str, Listed]:
            known = () if self.work.force else stored.versions(name)
            found = listed_versions(name, PYTHONS, known)
            if name in declared:
                found |= listed_versions(name, PYTHONS[:1], [*known, *found], sources=True)
            return found

        for name, new in ask_each(new_ones, [*matrix.other_packages, "torch"]):
            if new:
                self.keep(_declared(name, new) if name in declared else _read(name, new, stored))
        return []


def _declared(name: str, new: Mapping[str, Listed]) -> Taken:
    def ask(version: str) -> PackageWheel:
        day, python, has_wheel = new[version]
        torch = _torch_required(name, version, python) if has_wheel and name != "torch" else ""
        return PackageWheel(released=day, has_wheel=has_wheel, torch=torch)

    return [_taken(PACKAGE_WHEELS, name, dict(ask_each(ask, list(new))))]


def _torch_required(name: str, version: str, python: str) -> str:
    """uv prints no metadata, but it names the requirement that an impossible torch violates."""
    with scratch_folder() as folder:
        try:
            pins_for(
                [f"{name}=={version}", f"torch @ {empty_torch_wheel(folder, '0').as_uri()}"], python
            )
        except NoSolution as failure:
            wanted = rf"\b{name}\S* depends? on torch(?:\{{.*?\}})?({BOUND}(?:, ?{BOUND})*)"
            return found[1].replace(" ", "") if (found := re.search(wanted, str(failure))) else ""
    return ""


def _read(name: str, new: Mapping[str, Listed], stored: PackageCensus) -> Taken:
    reader, history = PackageReader(stored.matrix.packages.without_members), _History()
    unpacked, wheels = _unpacked(name, new), {}
    for version in sorted({*new, *stored.versions(name)}, key=Version):
        if version not in new:
            history.add(version, stored.modules_in(name, version))
            continue
        folder = next(unpacked)
        # A wheel may bring its tests and examples as packages of their own.
        packages = [each for each in sorted(folder.glob("*/")) if each.name.isidentifier()]
        own = [each for each in packages if each.name == name.replace("-", "_")]
        top = max(own or packages, key=lambda each: len([*each.rglob("*.py")]), default=None)
        with garbage_collector_paused():
            history.add(version, reader.read(top) if top else {})
        metadata = next(iter(Distribution.discover(path=[str(folder)]))).metadata
        wheels[version] = PackageWheel(
            released=new[version].day,
            python=(metadata.get_all("Requires-Python") or [""])[0].replace(" ", ""),
            module=top.name if top else "",
        )
    names = {module: ModuleNames(changes=each) for module, each in history.changes.items()}
    return [_taken(PACKAGE_NAMES, name, names), _taken(PACKAGE_WHEELS, name, wheels)]


class _History:
    """Takes a package's versions in order, and keeps what changes."""

    def __init__(self) -> None:
        self.changes: dict[str, dict[str, dict[str, str]]] = {}
        self._last: Modules = {}

    def add(self, version: str, modules: Modules) -> None:
        for module in {*self._last, *modules}:
            before, now = self._last.get(module, {}), modules.get(module, {})
            if before != now:
                changed = (e for e in sorted({*before, *now}) if before.get(e) != now.get(e))
                by_form = grouped((now.get(name, GONE), name) for name in changed)
                own = self.changes.setdefault(module, {})
                own[version] = {form: " ".join(names) for form, names in by_form.items()}
        self._last = modules


def _unpacked(name: str, versions: Mapping[str, Listed]) -> Iterator[Path]:
    """Oldest first. Only a few are on the disk at a time."""
    with scratch_folder() as folder, ThreadPoolExecutor(PARALLEL_QUESTIONS) as pool:

        def unpack(version: str) -> Path:
            options = ["--no-deps", "--no-build", "--no-cache", f"--target={folder / version}"]
            options += [f"--python-version={versions[version].python}.99"]
            options += [f"--python-platform={PLATFORM}", f"{name}=={version}"]
            try:  # a few old wheels state another version inside than in their names
                python, cache = Path(sys.executable), cache_folder() / "downloads/uv"
                uv_pip("install", python, options, cache, UV_SKIP_WHEEL_FILENAME_CHECK="1")
            except BuildFailed as failure:
                cause = f"{name} {version} could not be fetched: {str(failure)[:300]}"
                raise CouldNotRun(cause, CHECK_SETTINGS) from None
            return folder / version

        waiting = deque(sorted(versions, key=Version))
        ahead = deque(
            pool.submit(unpack, waiting.popleft()) for _ in list(waiting)[: PARALLEL_QUESTIONS // 2]
        )
        while ahead:
            yield (done := ahead.popleft().result())
            rmtree(done)
            if waiting:
                ahead.append(pool.submit(unpack, waiting.popleft()))


def _taken(
    table: CensusTable[Any], name: str, entries: Mapping[str, Any]
) -> tuple[CensusTable[Any], Measured[Any]]:
    setup = Setup(source="index", build=ANY_RELEASE, python="")
    column = Column(torch=ANY_RELEASE, setup=setup, provenance=FROM_THE_INDEX, method=table.method)
    return table, Measured(column, {key_of(name, part): each for part, each in entries.items()})
