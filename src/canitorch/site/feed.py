"""The entries of the Atom feed: each cell's news, and the store's transitions."""

import uuid
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from canitorch.core.grouping import grouped
from canitorch.core.matrix.model import CellKey
from canitorch.core.published import Json
from canitorch.core.text import counted
from canitorch.site.cases.coverage import CellCoverage
from canitorch.site.cases.news import Change, by_kind, count_cases, previous_releases
from canitorch.site.cases.sheets import CaseSheet
from canitorch.site.cases.timeline import builds_of
from canitorch.subjects.cases.table import Table

MAX_TRANSITION_ENTRIES = 200
NEVER = "1970-01-01T00:00:00Z"  # Atom wants a date even of an empty feed


@dataclass(frozen=True)
class FeedEntry:
    id: str
    title: str
    updated: str
    torch: str
    sections: dict[str, Sequence[Change]]
    values: Sequence[Json] = ()  # findings of the census of values


@dataclass(frozen=True)
class Feed:
    id: str
    updated: str
    entries: list[FeedEntry]


def feed_of(
    project: str,
    table: Table,
    sheets: Sequence[CaseSheet],
    coverage: Mapping[CellKey, CellCoverage],
    values: Mapping[str, Sequence[Json]],
) -> Feed:
    """Newest first. Nothing in it depends on when it was rendered."""

    def urn(name: str) -> str:
        return uuid.uuid5(uuid.NAMESPACE_URL, f"canitorch:{project}:{name}").urn

    builds, previous = builds_of(table), previous_releases(table)
    news = grouped((CellKey(e.torch, e.device), e) for sheet in sheets for e in sheet.news)
    compared = [cell for key, cell in coverage.items() if previous[key]]
    compared.sort(key=lambda each: (builds.index(each.torch), each.device == "cpu"))
    of_cells = (_release_entry(each, previous, news, values) for each in compared)
    releases = accumulate(of_cells, _no_earlier)
    transitions = _newest_first(list(_rerun_entries(sheets)))[:MAX_TRANSITION_ENTRIES]
    entries = _newest_first([*transitions, *reversed(list(releases))])
    updated = entries[0].updated if entries else NEVER
    return Feed(urn("feed"), updated, [replace(each, id=urn(each.id)) for each in entries])


def _no_earlier(older: FeedEntry, entry: FeedEntry) -> FeedEntry:
    """Readers sort by date, and releases are measured in any order."""
    return replace(entry, updated=max(older.updated, entry.updated))


def _release_entry(
    cell: CellCoverage,
    previous: Mapping[CellKey, str | None],
    news: Mapping[CellKey, Sequence[Change]],
    values: Mapping[str, Sequence[Json]],
) -> FeedEntry:
    torch, device, key = cell.torch, cell.device, CellKey(cell.torch, cell.device)
    changes = by_kind(news.get(key, ()))
    counts = [f"{kind.heading.lower()} {count_cases(each)}" for kind, each in changes.items()]
    findings = values.get(torch, ()) if device == "cpu" else ()
    if findings:
        counts.append(f"changed values {len(findings)}")
    return FeedEntry(
        str(key),
        f"torch {torch} on {device}, against {previous[key]}: {', '.join(counts) or 'no change'}",
        max((each.since for each in news.get(key, ())), default="") or min(cell.moments),
        torch,
        {kind.heading: own for kind, own in changes.items()},
        findings,
    )


def _rerun_entries(sheets: Sequence[CaseSheet]) -> Iterator[FeedEntry]:
    reruns = (each for sheet in sheets for each in sheet.reruns)
    occasions = grouped(((each.torch, each.device, each.since), each) for each in reruns)
    for (torch, device, moment), transitions in occasions.items():
        yield FeedEntry(
            f"{CellKey(torch, device)}-{moment}",
            f"torch {torch} on {device}: {counted(len(transitions), 'check')} changed on a rerun",
            moment,
            torch,
            {"The same code in the same set-up": transitions},
        )


def _newest_first(entries: list[FeedEntry]) -> list[FeedEntry]:
    return sorted(entries, key=lambda each: each.updated, reverse=True)
