"""What `run` found: a table short enough to read, what is new, and what went amiss."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from canitorch.answers.diff.rows import sections
from canitorch.answers.gaps import Gap, gap_lines
from canitorch.answers.show.founding import founding_grid
from canitorch.answers.show.overview import overview, overview_grid
from canitorch.core.grouping import grouped
from canitorch.core.matrix.model import CellKey, device_of
from canitorch.core.published import internal
from canitorch.render.blocks import GAP, Blocks, Line
from canitorch.store.summary import Summary
from canitorch.subjects.cases.changes import VerdictChange, between_tables
from canitorch.subjects.cases.table import Table, Unexpected
from canitorch.subjects.cases.verdicts import WITHOUT_GPU_MEANS

MAX_CASES = 10
MAX_NEWS = 10  # of each kind


@dataclass
class RunAnswer:
    ran: int  # a count of checks, as `reused` is
    reused: int
    unexpected: list[Unexpected]
    not_run: list[Gap]
    summary: Summary = internal()
    table: Table = internal()  # of the cases to show
    is_whole: bool = internal()  # those are all that ran, and not just the founding ones
    news: Sequence[VerdictChange] = internal()  # against what the store held before the run
    report: Path | None = None

    def view(self) -> Blocks:
        if self.is_whole:
            cells = [self.summary.stored_as.get(e.key, e.key) for e in self.summary.selection.cells]
            columns = grouped((device_of(target), torch) for torch, target in cells)
            yield overview_grid(overview(self._with_reasons, self.table.cases, columns))
            if hosted := {cell.torch for cell in self.summary.selection.cells if cell.without_gpu}:
                builds = self.table.matrix.with_builds(hosted)
                yield Line(f"Of {builds}. {WITHOUT_GPU_MEANS}", style="aside")
        for kind, rows in sections(self.news, self.table.known).items():
            yield from (Line(kind.heading, style="strong"), *(row.line for row in rows[:MAX_NEWS]))
            if more := len(rows[MAX_NEWS:]):
                yield Line(f"and {more:,} more", style="faint", indent=2)
        if self.ran and not self.news:
            yield Line("Nothing new: no stored result changed.", style="good")

    def founding(self) -> Blocks:
        """In place of a table that would be too long: what the store holds for these releases."""
        ran = [
            key.torch
            for cell, key in self.summary.stored_as.items()
            if cell not in self.summary.problems
        ]
        if not self.is_whole and self.table.cases and ran:
            yield from (GAP, *founding_grid(self.table, list(dict.fromkeys(ran))))

    def problems(self) -> Blocks:
        known, unmeasured = self.table.known, self.summary.unmeasured.items()
        yield from gap_lines(self.summary.problems, known)
        gaps = known.grouped(
            ((cell.device, key, why), cell.torch) for (cell, key), why in unmeasured
        )
        for (target, check, reason), releases in gaps.items():
            yield Line(f"not-run on {target}, {releases}, {check}: {reason}")
        found = known.grouped(
            ((f"{u.case}::{u.check} on {u.device}", u.message), u.torch) for u in self.unexpected
        )
        for (where, message), releases in found.items():
            yield Line(f"unexpected in {where}, {releases}: {message}", style="strong")

    @property
    def _with_reasons(self) -> Table:
        whole_cells = [((cell, None), str(why)) for cell, why in self.summary.problems.items()]
        reasons = dict([*whole_cells, *self.summary.unmeasured.items()])
        return Table(self.table.matrix, self.table.cases, self.table.stored, reasons)


def news_between(before: Table, after: Table, summary: Summary) -> list[VerdictChange]:
    measured = set(summary.stored_as.values())
    measured |= {CellKey(torch, device_of(target)) for torch, target in measured}
    old, new = (
        Table(each.matrix, each.cases, {k: v for k, v in each.stored.items() if k in measured})
        for each in (before, after)
    )
    return between_tables(old, new)
