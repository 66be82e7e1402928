"""A check's change from one verdict to another, as the pages and the feed tell it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from canitorch.core.grouping import grouped
from canitorch.core.matrix.model import CellKey, Device, device_of
from canitorch.subjects.cases.changes import NewsKind, between_releases, previous_release
from canitorch.subjects.cases.model import Case, Check
from canitorch.subjects.cases.table import Table
from canitorch.subjects.cases.verdicts import Verdict

MAX_LINE = 160
LEAD_IN = 30


@dataclass(frozen=True)
class Side:
    status: str
    look: str  # its classes
    text: str

    @staticmethod
    def of(verdict: Verdict) -> "Side":
        if host := verdict.without_gpu:
            look = "not-run" if host.outcome == "unknown" else f"without-gpu {host.outcome}"
            return Side(host.label, look, first_line(host.message))
        return Side(verdict.label, verdict.label, first_line(verdict.told or verdict.reason or ""))


@dataclass(frozen=True)
class Change:
    case: str
    title: str
    check: str
    summary: str
    role: str
    torch: str
    device: Device
    kind: NewsKind | None  # none for a rerun
    since: str
    before: Side
    after: Side
    messages: list[str]  # of both sides, where they have one status


def previous_releases(table: Table) -> dict[CellKey, str | None]:
    """Of each cell that holds anything: what its news is against."""
    return {
        CellKey(torch, device): previous_release(table, torch, device)
        for device in table.matrix.devices
        for torch in table.columns(device)
        if table.has(torch, device)
    }


def news_of(table: Table, previous: dict[CellKey, str | None]) -> Iterator[Change]:
    for (torch, target), before in previous.items():
        device = device_of(target)
        for each in between_releases(table, before, torch, device) if before else ():
            if each.kind.is_about_torch:
                findings = table.result(each.case, each.check, torch, device).findings
                since = findings[0].record.since if findings else ""
                about = each.case, each.check, torch, device, each.kind, since
                yield _change(*about, each.before, each.after)


def reruns_of(table: Table) -> Iterator[Change]:
    for each in table.transitions():
        about = each.case, each.check, each.torch, each.device, None, each.moment
        yield _change(*about, each.before, each.after)


def _change(
    case: Case,
    check: Check,
    torch: str,
    device: Device,
    kind: NewsKind | None,
    since: str,
    before: Verdict,
    after: Verdict,
) -> Change:
    is_alike = kind is NewsKind.FAILS_DIFFERENTLY or (not kind and before.label == after.label)
    return Change(
        *(case.id, case.title, check.name, check.summary or check.name, check.role),
        torch=torch,
        device=device,
        kind=kind,
        since=since,
        before=Side.of(before),
        after=Side.of(after),
        messages=what_differs(before, after) if is_alike else [],
    )


def by_kind(changes: Sequence[Change]) -> dict[NewsKind, list[Change]]:
    """The most pressing first."""
    found = grouped((each.kind, each) for each in changes)
    return {kind: found[kind] for kind in NewsKind if kind in found}


def count_cases(changes: Sequence[Change]) -> int:
    return len({change.case for change in changes})


def first_line(message: str) -> str:
    line = message.partition("\n")[0]
    return line if len(line) <= MAX_LINE else f"{line[:MAX_LINE]}…"


def what_differs(before: Verdict, after: Verdict) -> list[str]:
    """Of two failures, each message from a little before the first word that differs."""
    sides = [" ".join((each.told or each.label).split()) for each in (before, after)]
    start = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(*sides, strict=False))))
    if start < MAX_LINE // 2:
        return list(map(first_line, sides))
    start = sides[0].rfind(" ", 0, start - LEAD_IN) + 1
    return [first_line(("…" if start else "") + each[start:]) for each in sides]
