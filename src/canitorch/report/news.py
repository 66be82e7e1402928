"""What changed from release to release, as results/diff.py defines it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from canitorch.catalog.model import Case, Check
from canitorch.matrix.model import Device
from canitorch.report.coverage import CellCoverage
from canitorch.report.timeline import first_line, results_of
from canitorch.results.diff import Change, Kind, between_releases, classify, previous_release
from canitorch.results.document import Json
from canitorch.results.table import Table


@dataclass(frozen=True)
class News:
    cell: CellCoverage
    previous: str | None
    changes: dict[Kind, list[Change]]  # the most pressing first; none about coverage alone


def news_of(table: Table, cell: CellCoverage) -> News:
    previous = previous_release(table, cell.torch, cell.device)
    changes = between_releases(table, previous, cell.torch, cell.device) if previous else []
    by_kind = {
        kind: [each for each in changes if each.kind is kind]
        for kind in Kind
        if kind.is_about_torch
    }
    return News(cell, previous, {kind: found for kind, found in by_kind.items() if found})


def count_cases(changes: Sequence[Change]) -> int:
    return len({change.case.id for change in changes})


def upgrade_data(table: Table) -> Json:
    """Every pair of a check's verdicts is classified here, so the page only looks them up."""
    return {
        "columns": {device: table.columns(device) for device in table.matrix.devices},
        "cases": [
            {"id": case.id, "title": case.title, "histories": list(_histories(table, case))}
            for case in table.cases
        ],
    }


def _histories(table: Table, case: Case) -> Iterator[Json]:
    for check in case.checks:
        for device in table.matrix.devices:
            if not check.reason_not_to_run(device):
                yield _history(table, case, check, device)


def _history(table: Table, case: Case, check: Check, device: Device) -> Json:
    verdicts = [result.verdict for result in results_of(table, case, check, device).values()]
    distinct = {verdict: at for at, verdict in enumerate(dict.fromkeys(verdicts))}
    return {
        "check": check.name,
        "summary": check.summary or check.name,
        "role": check.role,
        "device": device,
        "verdicts": [
            {"status": each.status, "text": first_line(each.message or each.reason or "")}
            for each in distinct
        ],
        "at": [distinct[verdict] for verdict in verdicts],
        "kinds": [[classify(before, after) for after in distinct] for before in distinct],
    }
