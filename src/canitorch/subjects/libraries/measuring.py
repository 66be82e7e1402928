"""Runs each library's versions beside each minor's last patch, stage by stage."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import SpecifierSet
from packaging.version import Version

from canitorch.cells.backends.protocol import Event
from canitorch.cells.envs.package_index import Listed, ask_each, listed_versions
from canitorch.cells.runner.tasks import Outcome, Task
from canitorch.core.errors import CouldNotRun
from canitorch.core.grouping import grouped
from canitorch.core.matrix.model import Cell
from canitorch.core.releases import minor_of
from canitorch.store.census.model import CensusTable
from canitorch.store.census.recording import Taken
from canitorch.subjects.census_plan import CensusPlan, CensusWork
from canitorch.subjects.installs.reading import MEASURED_PLATFORM, WITH_PKG_RESOURCES, InstallCensus
from canitorch.subjects.installs.stacks import Stack
from canitorch.subjects.libraries.model import (
    RUNS,
    VERSIONS,
    WITH_NEWEST,
    LibraryRun,
    LibraryVersion,
    hash_of,
    numpy_limits,
)
from canitorch.subjects.libraries.reading import LibraryCensus
from canitorch.subjects.libraries.resolving import of_its_date
from canitorch.subjects.libraries.shelves import (
    Pair,
    companions_of,
    exact,
    name_in,
    stages_for,
    taken,
)
from canitorch.subjects.libraries.with_newest import (
    NOT_IN_A_NEW_ENVIRONMENT,
    Attempts,
    worth_trying,
)

MOST_PATCHES = 12  # of one minor. Of more, an even spread is run
OLDEST_PYTHON = Version("3.7")  # for which uv installs
NO_COMPANION = "a companion that it needs is not known for this release"


class LibraryPlan(CensusPlan):
    tables = (VERSIONS, RUNS, WITH_NEWEST)

    def __init__(self, work: CensusWork) -> None:
        super().__init__(work)
        self._libraries, self._stages = work.matrix.libraries, self._every_stage()
        self._attempts: dict[Pair, Attempts] = {}  # with today's dependencies, once those begin

    def next_tasks(self) -> Iterable[Task]:
        return next(filter(None, self._stages), [])

    def taken_from(self, outcome: Outcome) -> Taken:
        cell = replace(outcome.cell, extras=())
        ran = [
            (Pair(cell, *e["key"].split()), e) for e in outcome.events if e["event"] == "library"
        ]
        provenance = outcome.provenance.model_copy(update={"numpy": None})  # each run has its own
        if self._attempts:
            return taken(
                WITH_NEWEST, ((p, self._attempts[p].record(e)) for p, e in ran), provenance
            )
        return taken(RUNS, ((p, _run_of(e, self._use(p))) for p, e in ran), provenance)

    def _every_stage(self) -> Iterator[list[Task]]:
        if self._cells and {VERSIONS, RUNS} & set(self.work.tables):
            self._list_versions()
        if RUNS in self.work.tables:
            yield from self._of_their_date(self._last_patches())
            yield from self._of_their_date(self._patches_at_bounds())
        if WITH_NEWEST in self.work.tables:
            yield from self._with_newest()

    @cached_property
    def _cells(self) -> list[Cell]:
        last = {minor_of(torch): torch for torch in self.work.matrix.names}.values()
        return [each for each in self.work.default_wheels if each.torch in last]

    def _list_versions(self) -> None:
        stored = self._stored()
        pythons = dict.fromkeys(each.python for each in reversed(self.work.matrix.releases))

        def new_ones(name: str) -> dict[str, Listed]:
            wanted = name + self._libraries[name].versions
            return listed_versions(wanted, pythons, stored.versions(name))

        days = {
            Pair(self._cells[0], name, version): listed.day
            for name, new in ask_each(new_ones, list(self._libraries))
            for version, listed in new.items()
        }
        if not all(days.values()):
            raise CouldNotRun("the package index gives no dates, which the libraries' table needs")
        self._keep(VERSIONS, ((pair, LibraryVersion(released=day)) for pair, day in days.items()))

    def _minors(self, stored: LibraryCensus, name: str) -> list[list[str]]:
        versions = SpecifierSet(self._libraries[name].versions).filter(stored.versions(name))
        return list(grouped((Version(each).release[:2], each) for each in versions).values())

    def _last_patches(self) -> Iterator[Pair]:
        stored = self._stored()
        for name in self._libraries:
            for patches in self._minors(stored, name):
                yield from (Pair(cell, name, patches[-1]) for cell in self._cells)

    def _patches_at_bounds(self) -> Iterator[Pair]:
        """Of the minor that follows the newest to work. One of them may work too."""
        stored = self._stored()
        for name in self._libraries:
            minors = self._minors(stored, name)
            for cell in self._cells:
                works, fails = (stored.with_status(name, cell.torch, e) for e in ("works", "fails"))
                working = [at for at, patches in enumerate(minors) if patches[-1] in works]
                for *others, last in minors[working[-1] + 1 :][:1] if working else ():
                    own = others[:: len(others) // MOST_PATCHES + 1] if last in fails else ()
                    yield from (Pair(cell, name, each) for each in own)

    def _of_their_date(self, wanted: Iterable[Pair]) -> Iterator[list[Task]]:
        """Each pair runs on the first Python on which it can be installed."""
        before, force = self._stored(), self.work.force
        known = ((e, before.runs(e.name, e.cell.torch).get(e.version)) for e in wanted)
        pairs = [pair for pair, run in known if force or not run or run.is_gap]
        pins: dict[Pair, list[str]] = {}
        reasons: dict[Pair, list[str]] = {}
        turns = {each: self._pythons(each) for each in pairs}
        while turns:
            tried = {pair: self._on(pair, pythons.pop(0)) for pair, pythons in turns.items()}
            stored = self._resolved(list(tried.values()))
            for pair, attempt in tried.items():
                found = self._pins_or_reason(attempt, stored)
                if isinstance(found, str):
                    reasons.setdefault(pair, []).append(found)
                else:
                    pins[attempt] = found
                    reasons.pop(pair, None)
            turns = {pair: left for pair, left in turns.items() if left and pair in reasons}
        gaps = {pair: "; ".join(dict.fromkeys(told)) for pair, told in reasons.items()}
        self._keep(
            RUNS,
            (
                (p, LibraryRun(status="not-run", message=m, use=self._use(p)))
                for p, m in gaps.items()
            ),
        )
        new = {e: own for e, own in pins.items() if force or not before.was_tried(e.key, e.cell)}
        return stages_for(new, self.work.matrix)

    def _pythons(self, pair: Pair) -> list[str]:
        """The cell's. Then the release's newest and oldest, since each costs an environment."""
        every = [
            e for e in self._stack(pair).pythons(MEASURED_PLATFORM) if Version(e) >= OLDEST_PYTHON
        ]
        return list(dict.fromkeys([pair.cell.python, *every[-1:], *every[:1]]))

    def _on(self, pair: Pair, python: str) -> Pair:
        """A newer Python gets a newer setuptools than the cell's, which torch may not take."""
        cell = replace(pair.cell, python=python)
        if cell != pair.cell and WITH_PKG_RESOURCES in self._stack(pair).limits:
            cell = replace(cell, pins=(*cell.pins, WITH_PKG_RESOURCES))
        return pair._replace(cell=cell)

    def _pins_or_reason(self, pair: Pair, stored: LibraryCensus) -> list[str] | str:
        found = stored.resolved(pair.name, pair.version, pair.cell.python)
        assert found
        companions = companions_of(self._libraries[pair.name], self._stack(pair), pair.cell.python)
        if found.problem or companions is None:
            return found.problem or NO_COMPANION
        every = (*found.pins, *companions, *_numpy_for(found, pair.cell))
        return list({name_in(each): each for each in every}.values())

    def _resolved(self, pairs: Sequence[Pair]) -> LibraryCensus:
        """Once for each version and Python."""
        stored = self._stored()
        first = {(each.key, each.cell.python): each for each in reversed(pairs)}.values()
        force = self.work.force
        lacking = [
            e for e in first if force or not stored.resolved(e.name, e.version, e.cell.python)
        ]

        def resolve(pair: Pair) -> LibraryVersion:
            wanted = [pair.pin, *self._libraries[pair.name].beside]
            return of_its_date(wanted, stored.released(pair.name, pair.version), pair.cell.python)

        self._keep(VERSIONS, ask_each(resolve, lacking))
        return self._stored()

    def _with_newest(self) -> Iterator[list[Task]]:
        stored = self._stored()
        self._attempts = {
            each: Attempts(each, stored, self._stack(each))
            for each in worth_trying(stored, self._cells)
            if self.work.force or each.cell.torch not in stored.with_newest(each.name, each.version)
        }
        under_way = list(self._attempts.values())
        while under_way:
            found = ask_each(Attempts.pins, under_way)
            self._keep(WITH_NEWEST, ((each.pair, each.entry) for each, pins in found if not pins))
            resolved = {each.pair: pins for each, pins in found if pins}
            yield from stages_for(resolved, self.work.matrix, NOT_IN_A_NEW_ENVIRONMENT)
            under_way = [each for each in under_way if each.hold_one_more()]

    def _stored(self) -> LibraryCensus:
        return LibraryCensus(self.work.matrix, self.work.store.layers)

    def _keep(self, table: CensusTable[Any], entries: Iterable[tuple[Pair, Any]]) -> None:
        self.keep(taken(table, entries))

    @cached_property
    def _installs(self) -> InstallCensus:
        return InstallCensus(self.work.matrix, self.work.store.layers)

    def _stack(self, pair: Pair) -> Stack:
        return Stack(self._installs, pair.cell.torch)

    def _use(self, pair: Pair) -> str:
        return hash_of(self._libraries[pair.name])


def _numpy_for(version: LibraryVersion, cell: Cell) -> list[str]:
    """The newest that both the library's time and the release admit."""
    limits = ["numpy<2"] if version.needs_numpy_1 else numpy_limits(version.released, cell.python)
    own = [each for each in cell.pins if Requirement(each).name == "numpy"]
    return exact(("numpy", *limits, *own), cell.python)


def _run_of(event: Event, use: str) -> LibraryRun:
    """Of several requirements of torch, that outside any extra, or else that of the extra torch."""
    wanted = []
    for text in event["requires"]:
        with suppress(InvalidRequirement):
            wanted.append(Requirement(text))
    always = [each for each in wanted if not each.marker or each.marker.evaluate({"extra": ""})]
    extra = [each for each in wanted if each.marker and each.marker.evaluate({"extra": "torch"})]
    return LibraryRun(
        status=event["status"],
        use=use,
        message=event.get("message", ""),
        declares=next((str(each.specifier) for each in always or extra), None),
        insists=bool(always),
    )
