"""Measures cases: runs the checks that the store lacks, and records them cell by cell."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache, cached_property
from typing import Any

from canitorch.cells.backends.protocol import Job, Offer
from canitorch.cells.runner.measuring import measure
from canitorch.cells.runner.scheduling import CellRequest
from canitorch.cells.runner.tasks import START_UP_SECONDS, Outcome, Task
from canitorch.core.errors import BadInput, ExitCode
from canitorch.core.matrix.model import DEVICES, WITHOUT_GPU, Cell, CellKey, Device, device_of
from canitorch.core.project import SHIPPED, Project
from canitorch.probe.reasons import NEEDS_PROGRAM
from canitorch.store.bundle_results import observed_checks
from canitorch.store.combining import Run, now
from canitorch.store.folder import open_store
from canitorch.store.records import METHOD, Measurement, Record, Setup, check_key
from canitorch.store.summary import Summary
from canitorch.subjects.cases.loading import Index
from canitorch.subjects.cases.model import Case, Check
from canitorch.subjects.cases.reading import select_cases
from canitorch.subjects.cases.table import Table, Unexpected
from canitorch.subjects.cases.verdicts import judge

MOST_RUNS = 5  # of one check: put off twice, then run and repeated twice


class CaseRun:
    def __init__(self, project: Project, patterns: Sequence[str], force: bool) -> None:
        """With nothing to do, it reads only the index: the whole store takes seconds."""
        self._index, self._patterns, self._force = Index(project), patterns, force
        self._store = open_store(project)
        self._complete = (
            None if force or patterns else cache(self._index.derived("run", _completeness))
        )
        self.count: int = self._complete("cases") if self._complete else len(self.table.cases)
        if not self.count:
            raise BadInput(f"{project.cases} holds no case", "Add a test_*.py file, or use `new`.")
        if patterns:
            self.cases = select_cases(self.table.cases, patterns)
        self.before: Table | None = None  # the table as it was, if the run has changed it

    @cached_property
    def table(self) -> Table:
        return self._index.whole

    @cached_property
    def cases(self) -> Sequence[Case]:
        return self.table.cases

    def table_of(self, ids: Collection[str]) -> Table:
        if "whole" not in vars(self._index):
            return self._index.table(ids)
        return self.table.of_cases([each for each in self.table.cases if each.id in ids])

    def run(self, request: CellRequest) -> Summary:
        """`table` then holds what was found."""
        ships = self._complete("ships") if self._complete else _all_ship(self.cases)
        self.summary = measure(
            self, request.for_own_code() if ships else request, self._index.matrix
        )
        if self.summary.changed:
            self.before, self._complete = self.table, None
            self.table = Table(self.table.matrix, self.table.cases, self._store.read())
        return self.summary

    def job_for(self, cell: Cell, offer: Offer, summary: Summary) -> Job | None:
        for setup, checks in (
            self._complete("cells").get(str(cell.key), ()) if self._complete else ()
        ):
            if offer.gives(Setup.model_validate(setup), cell):
                summary.reused += checks
                return None
        stored = self.table.stored.get(cell.key)
        own = (
            [each for each in stored.measurements if offer.gives(each.setup, cell)]
            if stored
            else []
        )
        checks = runnable_checks(self.cases, cell.device)
        wanted = list(_lacking(checks, own, self._force))
        summary.reused += len(checks) - len(wanted)
        return checks_job(wanted) if wanted else None

    def record(self, outcome: Outcome, summary: Summary) -> None:
        for event in outcome.events:
            if event["event"] == "unmeasured":
                key = check_key(event["case"], event["check"])
                summary.unmeasured[outcome.cell.key, key] = event["reason"]
        if observed := observed_checks(outcome.events):
            run = Run(outcome.stored_as, outcome.setup, outcome.provenance, now(), observed)
            summary.changed |= self._store.record(run)
            summary.ran += len(observed)

    def further_tasks(self, summary: Summary) -> list[Task]:
        return []

    @cached_property
    def unexpected(self) -> list[Unexpected]:
        """In the cells that this run could offer, under any set-up."""
        cells = self.summary.stored_as.values()
        if self._complete:
            known = self._complete("unexpected")
            return [Unexpected(**each) for cell in cells for each in known.get(str(cell), ())]
        return [each for cell in cells for each in _unexpected(self.table, self.cases, cell)]

    @property
    def exit_code(self) -> ExitCode:
        # Like a GPU, a compiler is something that a machine may lack.
        reasons = self.summary.unmeasured.values()
        faults = [each for each in reasons if self._patterns or not each.startswith(NEEDS_PROGRAM)]
        if faults or self.summary.could_not_run:
            return ExitCode.COULD_NOT_RUN
        return ExitCode.FINDING if self.unexpected else ExitCode.DONE


def _completeness(table: Table) -> dict[str, Any]:
    """By cell: the set-ups that lack no check, each with the number of those."""
    checks = {device: runnable_checks(table.cases, device) for device in DEVICES}
    return {
        "cases": len(table.cases),
        "ships": _all_ship(table.cases),
        "cells": {
            str(key): [
                (each.setup, len(checks[device_of(key.device)]))
                for each in cell.measurements
                if not any(_lacking(checks[device_of(key.device)], [each], False))
            ]
            for key, cell in table.stored.items()
        },
        "unexpected": {str(key): list(_unexpected(table, table.cases, key)) for key in table.cells},
    }


def _all_ship(cases: Iterable[Case]) -> bool:
    return all(case.path.is_relative_to(SHIPPED / "cases") for case in cases)


def _lacking(
    checks: Iterable[tuple[Case, Check]], measurements: Sequence[Measurement], force: bool
) -> Iterator[tuple[Case, Check, Record | None]]:
    """Each with its standing record, if it has one."""
    for case, check in checks:
        key = check_key(case.id, check.name)
        records = (record for each in measurements for record in each.checks.get(key, ()))
        standing = [
            e for e in records if e.code == check.code and not e.until and e.method >= METHOD
        ]
        known = standing[-1] if standing else None
        cut_short = known and known.timed_out and (known.limit or 0) < case.meta.timeout
        if not known or cut_short or force:
            yield case, check, known


def _unexpected(table: Table, cases: Iterable[Case], cell: CellKey) -> Iterator[Unexpected]:
    torch, target = cell
    for case, check in runnable_checks(cases, target) if target != WITHOUT_GPU else ():
        findings = table.result(case, check, torch, device_of(target)).findings
        for message in {each.verdict.message for each in findings if each.verdict.unexpected}:
            yield Unexpected(case.id, check.name, torch, device_of(target), message)


def runnable_checks(cases: Iterable[Case], device: Device) -> list[tuple[Case, Check]]:
    pairs = [(case, check) for case in cases for check in case.checks]
    return [(case, check) for case, check in pairs if not check.reason_not_to_run(device)]


def checks_job(checks: Sequence[tuple[Case, Check, Record | None]]) -> Job:
    """Each check comes with its stored record, if it has one."""
    described = [
        {
            "case": case.id,
            "name": check.name,
            "code": check.code,
            "file": _file_name(case),
            "timeout": case.meta.timeout,
            "believed": _believed_failures(check, known),
        }
        for case, check, known in checks
    ]
    files = {_file_name(case): case.content for case, _, _ in checks} | {"pytest.ini": b"[pytest]"}
    longest = sum(case.meta.timeout for case, _, _ in checks) * MOST_RUNS
    return Job("checks", {"checks": described, "method": METHOD}, files, START_UP_SECONDS + longest)


def _file_name(case: Case) -> str:
    # A folder each, because pytest lists a file's whole folder in order to collect it.
    return f"{case.id}/test_{case.id.replace('-', '_')}.py"


def _believed_failures(check: Check, known: Record | None) -> list[list[str | None]]:
    """The probe repeats any failure but these: stored already, expected, and no crash or hang."""
    if not known or len(known.observations) > 1 or judge(known.observations, check).unexpected:
        return []
    (seen,) = known.observations
    return [[seen.exception, seen.message]] if seen.outcome == "raised" else []
