"""Ties uses of torch to the cases that explain them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from canitorch.advice.check.judging import Obstacle
from canitorch.advice.workarounds import Workaround, pick, workarounds_of
from canitorch.catalog.model import Case, Check
from canitorch.catalog.reading import load_cases
from canitorch.census.reading import Census
from canitorch.matrix.model import Device
from canitorch.matrix.ranges import describe
from canitorch.project import Project
from canitorch.results.loading import open_store
from canitorch.results.status import WORKING, Status
from canitorch.results.table import Table

DEVICE: Device = "cpu"


@dataclass(frozen=True)
class Link:
    case: Case
    workaround: Workaround | None


def works_around(case: Case, keywords: Sequence[str]) -> bool:
    """Whether a call gives a keyword that the case's workarounds give and its repros do not."""

    def given_in(checks: Sequence[Check]) -> set[str]:
        return {each for each in keywords if any(f" {each}=" in c.source for c in checks)}

    return bool(given_in(case.workarounds) - given_in(case.repros))


class Links:
    """The cases and their results are read only once a line needs them."""

    def __init__(self, project: Project, census: Census) -> None:
        self._project = project
        self._census = census
        self.about = cache(self._about)

    @cached_property
    def _cases(self) -> list[Case]:
        return load_cases(self._project.cases)

    @cached_property
    def _table(self) -> Table:
        return Table(self._census.matrix, self._cases, open_store(self._project).read())

    @cached_property
    def _by_api(self) -> dict[str, list[Case]]:
        found: dict[str, list[Case]] = {}
        for case in self._cases:
            for name in {each for api in case.meta.apis for each in self._spellings(api)}:
                found.setdefault(name, []).append(case)
        return found

    def explaining(self, obstacle: Obstacle, wanted: Sequence[str]) -> Link | None:
        """The case that has this very error, or else one about the name or its module."""
        last = obstacle.name.rpartition(".")[2]
        cases = [
            case
            for case in self._cases
            if last in case.source and any(map(case.knows, obstacle.errors))
        ]
        name = "" if obstacle.keyword else obstacle.name
        while name:
            cases += self.about(name)
            name = name.rpartition(".")[0]
        # A case about torch.load's defaults does not explain why an old release lacks a name.
        for case in cases:
            statuses = (self._status(case, torch) for torch in obstacle.lacking)
            if any(each is Status.ERROR for each in statuses):
                return self.link(case, [each for each in wanted if each in obstacle.lacking])
        return None

    def _about(self, name: str) -> list[Case]:
        cases = (case for each in self._spellings(name) for case in self._by_api.get(each, ()))
        return list({case.id: case for case in cases}.values())

    def change_within(self, case: Case, releases: Sequence[str]) -> tuple[str, list[str]] | None:
        """What the case's repros do on these releases, and where they fail, if ever they do."""
        grouped: dict[Status, list[str]] = {}
        for torch in releases:
            grouped.setdefault(self._status(case, torch), []).append(torch)
        measured = {s: t for s, t in grouped.items() if s not in (Status.ABSENT, Status.NOT_RUN)}
        failing = [
            torch for s, members in measured.items() if s not in WORKING for torch in members
        ]
        if not failing:
            return None
        told = (f"{status} on {describe(t, self._census.known)}" for status, t in measured.items())
        return f"the case is {'; '.join(told)}", failing

    def link(self, case: Case, wanted: Sequence[str]) -> Link:
        workarounds = workarounds_of(self._table, case)
        on_device = [each for each in workarounds if DEVICE in each.verified]
        return Link(case, pick(on_device, [], wanted) or pick(on_device, [], self._census.known))

    def _spellings(self, name: str) -> list[str]:
        homes = (each.home for each in self._census.history(name).values())
        return list(dict.fromkeys([name, *filter(None, homes)]))

    def _status(self, case: Case, torch: str) -> Status:
        return self._table.case_verdict(case, torch, DEVICE).status
