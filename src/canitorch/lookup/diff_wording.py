"""Folds the changes of a comparison into rows for readers, and into Markdown."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from textwrap import shorten

from canitorch.common.grouping import grouped
from canitorch.common.text import code_span, counted
from canitorch.lookup.checkpoints import transfers_markdown
from canitorch.lookup.diff import Comparison
from canitorch.lookup.values.findings import findings_markdown
from canitorch.matrix.ranges import describe
from canitorch.results.diff import (
    Kind,
    VerdictChange,
)
from canitorch.results.model import check_key
from canitorch.results.status import WITHOUT_GPU_MEANS

MAX_DETAIL = 200
MAX_COVERAGE_ROWS = 20  # past this, checks are counted: a new cell has hundreds
NO_CHANGE = "Nothing changed."


@dataclass(frozen=True)
class Row:
    what: str
    where: str
    change: str
    detail: str


def sections(comparison: Comparison) -> dict[Kind, list[Row]]:
    """Only the kinds that occur, the most pressing first."""
    found = grouped((each.kind, each) for each in comparison.changes)
    return {kind: _rows(found[kind], comparison.releases) for kind in Kind if kind in found}


def _rows(changes: Sequence[VerdictChange], releases: Sequence[str]) -> list[Row]:
    rows = _folded(map(_row, changes), releases)
    if changes[0].kind.is_about_torch or len(rows) <= MAX_COVERAGE_ROWS:
        return rows
    return _counted(changes, releases)


def _counted(changes: Sequence[VerdictChange], releases: Sequence[str]) -> list[Row]:
    """The gap's side is spelt out, and a failure that no case expects is still named."""
    counts: Counter[tuple[str, str, str, str]] = Counter()
    for each in changes:
        if each.kind is Kind.LOST_COVERAGE:
            gap = f"now {each.after.status}", each.after.reason or ""
        else:
            gap = f"was {each.before.label}", ""
        counts[each.torch, each.device, *gap] += 1
    rows = [
        (torch, Row(counted(count, "check"), *rest)) for (torch, *rest), count in counts.items()
    ]
    rows += [_row(each) for each in changes if each.after.unexpected]
    return _folded(rows, releases)


def _folded(rows: Iterable[tuple[str, Row]], releases: Sequence[str]) -> list[Row]:
    alike = grouped((row, torch) for torch, row in rows).items()
    return [replace(row, where=f"{describe(each, releases)} {row.where}") for row, each in alike]


def _row(change: VerdictChange) -> tuple[str, Row]:
    name = check_key(change.case.id, change.check.name)
    statuses = " to ".join(
        (each.without_gpu or each).label for each in (change.before, change.after)
    )
    return change.torch, Row(name, change.device, statuses, _detail(change))


def _detail(change: VerdictChange) -> str:
    before, after = change.before, change.after
    if before.without_gpu and after.without_gpu:
        return shorten(after.without_gpu.message or f"was {before.without_gpu.message}", MAX_DETAIL)
    text = (after.told or after.reason or change.before.told or "").partition("\n")[0]
    text = text if len(text) <= MAX_DETAIL else f"{text[:MAX_DETAIL]}..."
    marks = ["unexpected"] if after.unexpected else []
    if setup := change.setup:
        marks.append(f"only with {setup.build} from {setup.source} on Python {setup.python}")
    was = "was " if text and not (after.message or after.reason) else ""
    return "".join(f"({mark}) " for mark in marks) + was + text


def news_markdown(comparisons: Iterable[Comparison]) -> str:
    lines = []
    for comparison in comparisons:
        before, after = code_span(comparison.before), code_span(comparison.after)
        device = f" on {comparison.device}" if comparison.device else ""
        lines += [f"## From {before} to {after}{device}", ""]
        if not comparison.changes and not comparison.values:
            lines += [NO_CHANGE, ""]
        for kind, rows in sections(comparison).items():
            lines += [f"### {kind.heading}", ""]
            for row in rows:
                detail = f": {code_span(row.detail)}" if row.detail else ""
                lines.append(
                    f"- {code_span(row.what)} on {code_span(row.where)}, {row.change}{detail}"
                )
            lines.append("")
        lines += findings_markdown(comparison.values)
        lines += transfers_markdown(comparison.checkpoints)
        if comparison.is_without_gpu:
            lines += [WITHOUT_GPU_MEANS, ""]
    return "\n".join(lines)


def shortened(markdown: str, limit: int) -> str:
    """Whole lines within `limit` bytes."""
    if len(markdown.encode()) <= limit:
        return markdown
    ending = "\n\nCut short here. `canitorch diff` prints all of it.\n"
    kept = markdown.encode()[: limit - len(ending)].rpartition(b"\n")[0]
    return kept.decode() + ending
