"""Results as terminal tables, with equal neighbours folded."""

from collections.abc import Sequence
from textwrap import shorten

from rich import box
from rich.table import Table as Grid
from rich.text import Text

from canitorch.catalog.model import Case, Check
from canitorch.cli.output import status_text, styled
from canitorch.common.grouping import grouped
from canitorch.matrix.model import Device
from canitorch.matrix.ranges import describe, fold
from canitorch.results.status import Status, Verdict
from canitorch.results.table import Table

MAX_ERROR = 100
Columns = dict[Device, list[str]]  # the releases to show on each device


def overview(table: Table, cases: Sequence[Case], columns: Columns) -> Grid:
    """A row a check. A device on which nothing was measured gets no column."""
    shown = {
        device: releases
        for device, releases in columns.items()
        if any(table.has(torch, device) for torch in releases)
    }
    grid = Grid(box=box.SIMPLE_HEAD, pad_edge=False)
    for heading in ("case and check", *shown):
        grid.add_column(heading, overflow="fold")
    for case in cases:
        grid.add_row(styled(case.id, "bold"))
        for check in case.checks:
            cells = [timeline(table, case, check, device, shown[device]) for device in shown]
            grid.add_row(styled(f"  {check.name.removeprefix('test_')}"), *cells)
    return grid


def timeline(
    table: Table, case: Case, check: Check, device: Device, releases: Sequence[str]
) -> Text:
    """A line for each run of equal statuses, and the gaps last, by reason."""
    if reason := check.reason_not_to_run(device):
        return Text.assemble(
            status_text(Status.NOT_RUN), styled(f"({reason.split(',')[0]})", "dim")
        )
    results = {torch: table.result(case, check, torch, device) for torch in releases}
    missing = [torch for torch in releases if results[torch].verdict.status is Status.NOT_RUN]
    gaps = grouped((_gap(results.pop(torch).verdict), torch) for torch in missing)

    def look(torch: str) -> tuple[str, bool, bool]:
        result = results[torch]
        return result.verdict.label, result.verdict.unexpected, bool(result.disagreeing)

    lines = []
    for span in fold(results, look):
        status, unexpected, disputed = span.value
        remarks = " unexpected" if unexpected else ""
        if disputed:
            remarks += " (set-ups disagree)"
        lines.append((status, span.releases, styled(remarks, "bold")))
    lines += [(Status.NOT_RUN, tuple(on), styled(f" ({why})", "dim")) for why, on in gaps.items()]
    told = (
        Text.assemble(status_text(s), styled(describe(on, table.known)), end)
        for s, on, end in lines
    )
    return Text("\n").join(told)


def _gap(verdict: Verdict) -> str | None:
    if not (host := verdict.without_gpu):
        return verdict.reason
    error = f" {shorten(host.message, MAX_ERROR)}" if host.outcome == "raises" else ""
    return f"without a GPU: {host.label}{error}"
