"""The matrix, the cases and a store, read together: the one place that says what a cell shows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from pydantic import TypeAdapter

from canitorch.core.grouping import grouped
from canitorch.core.matrix.model import WITHOUT_GPU, CellKey, Device, Matrix, device_of
from canitorch.store.records import (
    NEVER_MEASURED,
    CellResults,
    Provenance,
    Record,
    Setup,
    check_key,
)
from canitorch.subjects.cases.model import Case, Check
from canitorch.subjects.cases.verdicts import Status, Verdict, host_outcome, judge, not_run

NO_GPU_YET = "never measured: no GPU has run it"
NOT_IN_SOURCE = "never measured: its wheel needs --source pytorch"
EDITED_SINCE = "case edited since it was measured"
StoredRecords = tuple[int, int, str, tuple[Record, ...]]  # by the place of the cell and the set-up
RECORDS = TypeAdapter(list[StoredRecords])


@dataclass(frozen=True)
class JudgedRecord:
    """One standing record, judged."""

    verdict: Verdict
    setup: Setup
    provenance: Provenance
    record: Record


@dataclass(frozen=True)
class Result:
    """What a check shows in a cell."""

    verdict: Verdict
    findings: tuple[JudgedRecord, ...] = ()  # the first is the one shown
    without_gpu: tuple[Setup, Record] | None = None  # behind the verdict's outcome of that name

    @property
    def disagreeing(self) -> list[JudgedRecord]:
        """The other set-ups and machines that saw another status or another failure."""
        return [each for each in self.findings if _gist(each.verdict) != _gist(self.verdict)]


@dataclass(frozen=True)
class Unexpected:
    case: str
    check: str
    torch: str
    device: Device
    message: str | None


@dataclass(frozen=True)
class Transition:
    """The same code in the same set-up began to do something else."""

    case: Case
    check: Check
    torch: str
    device: Device
    moment: str
    before: Verdict
    after: Verdict


class Table:
    def __init__(
        self,
        matrix: Matrix,
        cases: Sequence[Case],
        cells: Mapping[CellKey, CellResults],
        reasons: Mapping[tuple[CellKey, str | None], str] | None = None,
    ) -> None:
        """`reasons` says why a run left a gap, by cell and check key, or None for all."""
        self.matrix = matrix
        self.cases = cases
        self.stored = cells
        self.cells = {key: cell for key, cell in cells.items() if key.device != WITHOUT_GPU}
        self.releases = matrix.names
        self.known = matrix.known
        self._only_on_pytorch_index = {each.torch for each in matrix.releases if each.source}
        self._reasons = reasons or {}
        self._results: dict[tuple[str, str, str, str], Result] = {}

    def of_cases(self, cases: Sequence[Case]) -> "Table":
        return Table(self.matrix, cases, self.stored, self._reasons)

    def records_by_case(self) -> dict[str, list[StoredRecords]]:
        return grouped(
            (key.partition("::")[0], (at, setup, key, records))
            for at, cell in enumerate(self.stored.values())
            for setup, measurement in enumerate(cell.measurements)
            for key, records in measurement.checks.items()
        )

    @cached_property
    def other_builds(self) -> list[str]:
        """Nightlies and builds outside the matrix, which never pass for a release."""
        return sorted({cell.torch for cell in self.stored.values()} - set(self.releases))

    def columns(self, device: Device) -> list[str]:
        """Every release, then the other builds that were measured on this device."""
        others = [each for each in self.other_builds if self.has(each, device)]
        return [*self.releases, *others]

    def has(self, torch: str, device: Device) -> bool:
        """Whether anything is stored for the cell, if only from a run without a GPU."""
        return (torch, device) in self.cells or (
            device == "cuda" and (torch, WITHOUT_GPU) in self.stored
        )

    def default_reason(self, device: Device, torch: str | None = None) -> str:
        """Why a cell has no measurement, as far as the store can tell."""
        if device == "cuda":
            return NO_GPU_YET
        return NOT_IN_SOURCE if torch in self._only_on_pytorch_index else NEVER_MEASURED

    def result(self, case: Case, check: Check, torch: str, device: Device) -> Result:
        memo = (case.id, check.name, torch, device)
        if not (found := self._results.get(memo)):
            found = self._results[memo] = self._look_up(case, check, torch, device)
        return found

    def results(self, case: Case, check: Check, device: Device) -> dict[str, Result]:
        return {torch: self.result(case, check, torch, device) for torch in self.columns(device)}

    def disagreements(self, cell: CellResults) -> Iterator[tuple[Case, Check, Result]]:
        for case in self.cases:
            for check in case.checks:
                result = self.result(case, check, cell.torch, device_of(cell.device))
                if result.disagreeing:
                    yield case, check, result

    def transitions(self) -> Iterator[Transition]:
        checks = {check_key(c.id, check.name): (c, check) for c in self.cases for check in c.checks}
        for cell in self.cells.values():
            for measurement in cell.measurements:
                for key, (case, check) in checks.items():
                    if len(records := measurement.checks.get(key, ())) > 1:
                        yield from _transitions(cell, case, check, records)

    def _look_up(self, case: Case, check: Check, torch: str, device: Device) -> Result:
        if reason := check.reason_not_to_run(device):
            return Result(not_run(reason))
        place, key = CellKey(torch, device), check_key(case.id, check.name)
        findings = tuple(
            JudgedRecord(
                judge(r.observations, check), setup, self.cells[place].provenance[r.provenance], r
            )
            for setup, r in self._standing(place, key, check)
        )
        if findings:
            return Result(findings[0].verdict, findings)
        reason = self._reasons.get((place, key)) or self._reasons.get((place, None))
        stored = self.cells[place].measurements if place in self.cells else ()
        edited = EDITED_SINCE if any(key in each.checks for each in stored) else ""
        gap = not_run(reason or edited or self.default_reason(device, torch))
        if device == "cuda" and (ran := self._standing(CellKey(torch, WITHOUT_GPU), key, check)):
            seen = [o for setup, record in ran if setup == ran[0][0] for o in record.observations]
            return Result(replace(gap, without_gpu=host_outcome(seen)), without_gpu=ran[0])
        return Result(gap)

    def _standing(self, place: CellKey, key: str, check: Check) -> list[tuple[Setup, Record]]:
        """The records of the check as it is now, with the one to show first."""
        standing = [
            (measurement.setup, record)
            for measurement in (self.stored[place].measurements if place in self.stored else ())
            for record in measurement.checks.get(key, ())
            if record.code == check.code and not record.until
        ]
        if len(standing) > 1:
            standing.sort(key=lambda each: each[1].since, reverse=True)
            standing.sort(key=lambda each: each[0].likeness(self.matrix, place.torch), reverse=True)
        return standing


def _gist(verdict: Verdict) -> tuple[Status, bool]:
    """Wording differs between builds, in their source paths, and is no disagreement."""
    return verdict.status, bool(verdict.unexpected)


def _transitions(
    cell: CellResults, case: Case, check: Check, records: Sequence[Record]
) -> Iterator[Transition]:
    for old in records:
        for new in records:
            if old.until == new.since and old.code == new.code:
                before, after = judge(old.observations, check), judge(new.observations, check)
                yield Transition(
                    case, check, cell.torch, device_of(cell.device), new.since, before, after
                )
