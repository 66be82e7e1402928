"""Every check in a row, with equal neighbours folded."""

from collections.abc import Iterator, Sequence
from itertools import starmap
from textwrap import shorten

from canitorch.core.matrix.model import Device
from canitorch.core.releases import fold
from canitorch.render.blocks import Grid, Line, Styled, status
from canitorch.subjects.cases.model import Case, Check
from canitorch.subjects.cases.table import Result, Table
from canitorch.subjects.cases.verdicts import Status, Verdict

MAX_ERROR = 100
Columns = dict[Device, list[str]]  # the releases to show on each device
StatusRun = tuple[str, str, str, str]  # a status, its releases, a remark and that remark's style
# Plain data, so that the index can keep it: the devices, and each case with its checks' runs.
Overview = tuple[list[Device], dict[str, dict[str, list[list[StatusRun]]]]]


def overview(table: Table, cases: Sequence[Case], columns: Columns) -> Overview:
    """A device on which nothing was measured gets no column."""
    shown = [device for device, on in columns.items() if any(table.has(t, device) for t in on)]
    return shown, {
        case.id: {
            check.name: [list(_runs(table, case, check, d, columns[d])) for d in shown]
            for check in case.checks
        }
        for case in cases
    }


def overview_grid(found: Overview) -> Grid:
    devices, cases = found
    rows = []
    for case, checks in cases.items():
        rows.append([[Line(case, style="strong")]])
        for name, cells in checks.items():
            lines = [list(starmap(_line, runs)) for runs in cells]
            rows.append([[Line(name.removeprefix("test_"), indent=2)], *lines])
    return Grid(["case and check", *devices], rows)


def _line(label: str, releases: str, remark: str, style: str) -> Line:
    return Line(status(label), releases, Styled(remark, style))


def _runs(
    table: Table, case: Case, check: Check, device: Device, releases: Sequence[str]
) -> Iterator[StatusRun]:
    """One for each run of equal statuses, and the gaps last, by reason."""
    if reason := check.reason_not_to_run(device):
        yield Status.NOT_RUN, "", f"({reason.split(',')[0]})", "faint"
        return
    results = {torch: table.result(case, check, torch, device) for torch in releases}
    missing = [torch for torch in releases if results[torch].verdict.status is Status.NOT_RUN]
    gaps = table.known.grouped((_gap(results.pop(torch).verdict), torch) for torch in missing)
    for span in fold(results, lambda torch: _look(results[torch])):
        label, remark = span.value
        yield label, str(table.known.of(span.releases)), remark, "strong"
    for (outcome, why), on in gaps.items():
        if outcome:
            yield outcome, str(on), f" (without a GPU, {table.matrix.builds_of(on)}{why})", "faint"
        else:
            yield Status.NOT_RUN, str(on), f" ({why})", "faint"


def _look(result: Result) -> tuple[str, str]:
    unexpected = " unexpected" if result.verdict.unexpected else ""
    return result.verdict.label, unexpected + (" (set-ups disagree)" if result.disagreeing else "")


def _gap(verdict: Verdict) -> tuple[str | None, str | None]:
    """What happened without a GPU, if anything, and the error or the reason."""
    if not (host := verdict.without_gpu):
        return None, verdict.reason
    return host.label, f": {shorten(host.message, MAX_ERROR)}" if host.outcome == "raises" else ""
