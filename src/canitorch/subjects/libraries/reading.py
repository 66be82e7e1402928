"""Which versions of each library ran beside each release, and what to install with them."""

import re
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.version import Version

from canitorch.core.grouping import grouped
from canitorch.core.matrix.model import Cell, Matrix
from canitorch.core.releases import DASH, ReleaseSet, minor_of
from canitorch.store.census.reading import TableReader
from canitorch.subjects.libraries.model import (
    RUNS,
    VERSIONS,
    WITH_NEWEST,
    LibraryRun,
    LibraryVersion,
    RunWithNewest,
    hash_of,
    key_of,
    numpy_limits,
)
from canitorch.subjects.packages.reading import PackageCensus


class LibraryCensus:
    """A run of another use than the matrix's counts as none."""

    def __init__(self, matrix: Matrix, stores: Sequence[Path]) -> None:
        self.matrix = matrix
        self._versions = TableReader(VERSIONS, stores, matrix)
        self._packages = PackageCensus(matrix, stores)
        self._runs = TableReader(RUNS, stores, matrix)
        self._with_newest = TableReader(WITH_NEWEST, stores, matrix)
        self.runs, self._runs_of = cache(self._runs_on), cache(self._every_run)

    @cached_property
    def _listed(self) -> dict[str, list[str]]:
        found = grouped((name, v) for name, v in map(str.split, self._versions.find()))
        return {name: sorted(versions, key=Version) for name, versions in found.items()}

    def versions(self, name: str) -> list[str]:
        """All that the index had with a wheel, oldest first."""
        return self._listed.get(name, [])

    def released(self, name: str, version: str) -> str:
        return next(filter(None, self._versions.row(key_of(name, version)).values())).released

    def resolved(self, name: str, version: str, python: str) -> LibraryVersion | None:
        found = self._versions.in_every_setup(key_of(name, version))
        return next((e for at, e in found if at.setup.python == python and e.is_resolved), None)

    def _every_run(self, name: str) -> dict[str, dict[str, tuple[LibraryRun, str]]]:
        """By version and release, with its Python. Of several, the one that got furthest."""
        use, every = hash_of(self.matrix.libraries[name]), {}
        for version in self.versions(name):
            found = sorted(
                self._runs.in_every_setup(key_of(name, version)), key=lambda e: e[1].weight
            )
            every[version] = {at.torch: (e, at.setup.python) for at, e in found if e.use == use}
        return every

    def _runs_on(self, name: str, torch: str) -> dict[str, LibraryRun]:
        """By version, oldest first."""
        return {v: own[torch][0] for v, own in self._runs_of(name).items() if torch in own}

    def was_tried(self, key: str, cell: Cell) -> bool:
        use = hash_of(self.matrix.libraries[key.split()[0]])
        tried = ((at.torch, at.setup.python, e.use) for at, e in self._runs.in_every_setup(key))
        return (cell.torch, cell.python, use) in tried

    def python_for(self, name: str, version: str, torch: str) -> str:
        """That on which it ran beside this release."""
        return self._runs_of(name)[version][torch][1]

    def with_status(self, name: str, torch: str, status: str) -> list[str]:
        return [version for version, run in self.runs(name, torch).items() if run.status == status]

    def ever_working(self, name: str, versions: Sequence[str]) -> list[str]:
        """Those that work beside some release."""
        runs = self._runs_of(name) if name in self.matrix.libraries else {}
        return [
            v for v in versions if any(e.status == "works" for e, _ in runs.get(v, {}).values())
        ]

    def failing_beside(self, name: str, versions: Sequence[str]) -> ReleaseSet:
        """The releases beside which each of these failed, though it works beside another."""
        if not versions:
            return self.releases.of(())
        sound = set(self.ever_working(name, versions))
        return self.releases.where(
            lambda torch: set(versions) <= sound & {*self.with_status(name, torch, "fails")}
        )

    def installable(self, name: str, torch: str) -> list[str]:
        """Those that ran, and that an installer puts beside that release."""
        return [
            version
            for version, run in self.runs(name, torch).items()
            if run.status == "works"
            if not run.insists or torch in SpecifierSet(run.declares or "")
        ]

    def newest_for(
        self, name: str, torch: str, wanted: SpecifierSet, python: str | None = None
    ) -> str | None:
        versions = reversed(list(wanted.filter(self.installable(name, torch))))
        return next((v for v in versions if not python or self.installs_on(name, v, python)), None)

    def installs_on(self, name: str, version: str, python: str) -> bool:
        """As its resolution on that Python says, or else its own metadata."""
        if found := self.resolved(name, version, python):
            return not found.problem
        return self._packages.admits_python(name, version, python)

    @property
    def releases(self) -> ReleaseSet:
        return self._runs.releases

    def in_words(self, releases: Sequence[str]) -> str:
        """A range here passes over the patches beside which no library was run."""
        ranges = str(ReleaseSet(releases, self.releases))
        return f"{ranges}, the last patch of each minor" if DASH in ranges else ranges

    def patch_run_for(self, torch: str) -> str | None:
        """That release, or the newest patch of its minor beside which libraries were run."""
        patches = [each for each in self.releases if minor_of(each) == minor_of(torch)]
        return torch if torch in patches else next(reversed(patches), None)

    def python_of(self, torch: str) -> str:
        """That on which the libraries ran beside it."""
        return self._runs.columns[torch].setup.python

    def with_newest(self, name: str, version: str) -> dict[str, RunWithNewest]:
        """By release."""
        use, row = (
            hash_of(self.matrix.libraries[name]),
            self._with_newest.row(key_of(name, version)),
        )
        return {torch: each for torch, each in row.items() if each and each.use == use}

    def held_back(self, name: str, version: str) -> tuple[str, ...]:
        """The dependencies that break it today, in the versions with which it ran."""
        return next(
            (e.held for e in reversed(self.with_newest(name, version).values()) if e.works), ()
        )

    def torch_limit(self, name: str, version: str) -> str | None:
        """What it requires, if an installer would go back from a newer torch for that."""
        runs = (run for run, _ in self._runs_of(name).get(version, {}).values() if run.insists)
        return next((e.declares for e in runs if re.search("==|<", e.declares or "")), None)

    def mended_since(self, name: str, mark: str) -> list[str]:
        """The versions that ran beside a release on which older ones failed with that word."""
        for torch in self.releases:
            runs = self.runs(name, torch)
            if failed := [version for version, run in runs.items() if mark in run.message]:
                working = self.with_status(name, torch, "works")
                return [each for each in working if Version(each) > Version(failed[-1])]
        return []

    def requirements(self, versions: Mapping[str, str], torch: str) -> list[str]:
        """For these libraries together. Of two pins of one package, the newer is taken."""
        beside = [
            pin for name, version in versions.items() for pin in self._beside(name, version, torch)
        ]
        by_name = grouped((Requirement(pin).name, pin) for pin in beside)
        others = [_one_of(pins) for name, pins in by_name.items() if name not in versions]
        return [*(f"{name}=={version}" for name, version in versions.items()), *others]

    def _is_too_new_today(self, pin: str, needed_by: str, torch: str) -> bool:
        """Of a dependency that is in the table too: its newest did not run beside that release."""
        name = Requirement(pin).name
        if name == needed_by or name not in self.matrix.libraries:
            return False
        return self.installable(name, torch)[-1:] != self.versions(name)[-1:]

    def _beside(self, name: str, version: str, torch: str) -> list[str]:
        """What must be held back today. Where that was not found out, all that it ran with."""
        python, tried = self.python_for(name, version, torch), self.with_newest(name, version)
        alike = [run for on, run in tried.items() if self.python_of(on) == python]
        newest = tried.get(torch) or next(reversed(alike or [*tried.values()]), None)
        held = dated.pins if (dated := self.resolved(name, version, python)) else ()
        if newest and newest.works:  # it may have been on another Python, with other pins
            own = {Requirement(each).name: each for each in held}
            held = tuple(own.get(name, name) for name in (Requirement(e).name for e in newest.held))
        if dated and torch not in tried:
            held = (*held, *(e for e in dated.pins if self._is_too_new_today(e, name, torch)))
        # It ran with the cell's, which some releases of torch import and do not declare.
        lacks_packaging = dated and not any(each.startswith("packaging==") for each in dated.pins)
        if lacks_packaging and not (torch in tried and tried[torch].works):
            held = (*held, "packaging")
        return [*held, *numpy_limits(self.released(name, version), python)]


def _one_of(pins: Sequence[str]) -> str:
    """Of limits, the lowest."""
    choose, versioned = min if "<" in pins[0] else max, [e for e in pins if re.search("==|<", e)]
    return choose(versioned, key=lambda pin: Version(re.split("==|<", pin)[1]), default=pins[0])
