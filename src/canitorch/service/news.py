"""A diff for readers: changes grouped by kind, with equal ones on several releases folded."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from canitorch.matrix.model import Device
from canitorch.matrix.ranges import describe
from canitorch.results.diff import Change, Kind, arrivals, between_releases, between_tables
from canitorch.results.document import Json, verdict_document
from canitorch.results.model import check_key
from canitorch.results.table import Table
from canitorch.text import counted

MAX_DETAIL = 200
MAX_COVERAGE_ROWS = 20  # past this, checks are counted: a new cell has hundreds


@dataclass(frozen=True)
class Comparison:
    before: str  # a release, or a store's name
    after: str
    changes: list[Change]
    releases: Sequence[str]  # to fold ranges by
    device: Device | None = None  # set between releases

    @property
    def title(self) -> str:
        return f"From {self.before} to {self.after}" + (f" on {self.device}" if self.device else "")


@dataclass(frozen=True)
class Row:
    what: str
    where: str
    change: str
    detail: str


def of_releases(table: Table, before: str, after: str, device: Device) -> Comparison:
    changes = between_releases(table, before, after, device)
    return Comparison(before, after, changes, table.releases, device)


def of_stores(before: Table, after: Table, names: tuple[str, str]) -> list[Comparison]:
    """Each build that is new against the release before it, then each cell against itself."""
    news = [of_releases(after, *arrival) for arrival in arrivals(before, after)]
    return [*news, Comparison(*names, between_tables(before, after), after.releases)]


def sections(comparison: Comparison) -> dict[Kind, list[Row]]:
    """Only the kinds that occur, the most pressing first."""
    grouped = {kind: [each for each in comparison.changes if each.kind is kind] for kind in Kind}
    return {kind: _rows(each, comparison.releases) for kind, each in grouped.items() if each}


def document(comparisons: Iterable[Comparison]) -> Json:
    return {
        "comparisons": [
            {
                "before": each.before,
                "after": each.after,
                "between": "releases" if each.device else "stores",
                "changes": [_change_document(change) for change in each.changes],
            }
            for each in comparisons
        ]
    }


def _change_document(change: Change) -> Json:
    return {
        "kind": change.kind,
        "case": change.case.id,
        "check": change.check.name,
        "role": change.check.role,
        "torch": change.torch,
        "device": change.device,
        "before": verdict_document(change.before),
        "after": verdict_document(change.after),
    } | ({"setup": vars(change.setup)} if change.setup else {})


def _rows(changes: Sequence[Change], releases: Sequence[str]) -> list[Row]:
    rows = _folded(map(_row, changes), releases)
    if changes[0].kind.is_about_torch or len(rows) <= MAX_COVERAGE_ROWS:
        return rows
    return _counted(changes, releases)


def _counted(changes: Sequence[Change], releases: Sequence[str]) -> list[Row]:
    """The gap's side is spelt out, and a failure that no case expects is still named."""
    counts: Counter[tuple[str, str, str, str]] = Counter()
    for each in changes:
        if each.kind is Kind.LOST_COVERAGE:
            gap = f"now {each.after.status}", each.after.reason or ""
        else:
            gap = f"was {each.before.status}", ""
        counts[each.torch, each.device, *gap] += 1
    rows = [
        (torch, Row(counted(count, "check"), *rest)) for (torch, *rest), count in counts.items()
    ]
    rows += [_row(each) for each in changes if each.after.unexpected]
    return _folded(rows, releases)


def _folded(rows: Iterable[tuple[str, Row]], releases: Sequence[str]) -> list[Row]:
    members = defaultdict(list)
    for torch, row in rows:
        members[row].append(torch)
    return [
        replace(row, where=f"{describe(each, releases)} {row.where}")
        for row, each in members.items()
    ]


def _row(change: Change) -> tuple[str, Row]:
    name = check_key(change.case.id, change.check.name)
    statuses = f"{change.before.status} to {change.after.status}"
    return change.torch, Row(name, change.device, statuses, _detail(change))


def _detail(change: Change) -> str:
    after = change.after
    text = (after.message or after.reason or change.before.message or "").partition("\n")[0]
    text = text if len(text) <= MAX_DETAIL else f"{text[:MAX_DETAIL]}..."
    marks = ["unexpected"] * after.unexpected
    if setup := change.setup:
        marks.append(f"only with {setup.build} from {setup.source} on Python {setup.python}")
    was = "was " if text and not (after.message or after.reason) else ""
    return "".join(f"({mark}) " for mark in marks) + was + text
