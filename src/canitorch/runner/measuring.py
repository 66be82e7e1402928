"""The one loop for all that is stored: ask what each cell lacks, run that, and record it."""

from dataclasses import dataclass, field
from typing import Protocol

from canitorch.backends.protocol import Job, Offer
from canitorch.common.errors import CouldNotRun, NotOffered
from canitorch.matrix.model import Cell, CellKey, Matrix
from canitorch.matrix.selectors import Selection
from canitorch.runner.scheduling import CellRequest, scheduled_cells
from canitorch.runner.tasks import Outcome, Task, fails_command


@dataclass
class Summary:
    selection: Selection
    ran: int = 0
    reused: int = 0
    changed: bool = False
    problems: dict[CellKey, CouldNotRun] = field(default_factory=dict)
    unmeasured: dict[tuple[CellKey, str], str] = field(default_factory=dict)  # why, by check
    stored_as: dict[CellKey, CellKey] = field(default_factory=dict)  # of each offered cell

    @property
    def could_not_run(self) -> bool:
        return fails_command(self.selection, self.problems)


class Subject(Protocol):
    """What is measured. It counts its own work in the summary."""

    def job_for(self, cell: Cell, offer: Offer, summary: Summary) -> Job | None:
        """For what the store lacks."""

    def record(self, outcome: Outcome, summary: Summary) -> None: ...

    def further_tasks(self, summary: Summary) -> list[Task]:
        """In other set-ups of the same cells. It is asked until it has none."""


def measure(subject: Subject, request: CellRequest, matrix: Matrix) -> Summary:
    with scheduled_cells(request, matrix) as (selection, scheduler):
        summary, tasks = Summary(selection), []
        for cell in selection.cells:
            try:
                job = subject.job_for(cell, scheduler.offer(cell), summary)
            except NotOffered as problem:
                summary.problems[cell.key] = problem
                continue
            summary.stored_as[cell.key] = cell.key
            tasks += [Task(cell, job)] if job else []

        def record(outcome: Outcome) -> None:
            is_optional = outcome.cell not in selection.cells
            if outcome.problem and not (is_optional and isinstance(outcome.problem, NotOffered)):
                summary.problems[outcome.cell.key] = outcome.problem
            if outcome.events:
                summary.stored_as[outcome.cell.key] = outcome.stored_as
                subject.record(outcome, summary)

        scheduler.run(tasks, record)
        while tasks := subject.further_tasks(summary):
            scheduler.run(tasks, record)
    return summary
