"""Takes the census of the cells that a store lacks."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from canitorch.backends.protocol import Offer
from canitorch.census.job import census_job
from canitorch.census.model import METHOD, Column
from canitorch.census.recording import record_census
from canitorch.census.sheets import NAMES, OPERATORS, stored_columns
from canitorch.errors import CouldNotRun, NotOffered
from canitorch.matrix.model import NIGHTLY, Cell
from canitorch.results.store import Store
from canitorch.runner.tasks import Outcome, Scheduler, Task


@dataclass
class Summary:
    ran: list[str] = field(default_factory=list)  # cell ids, as stored
    reused: list[str] = field(default_factory=list)
    changed: bool = False
    problems: dict[str, CouldNotRun] = field(default_factory=dict)  # by cell id


def measure_census(
    scheduler: Scheduler, cells: Sequence[Cell], store: Store, force: bool
) -> Summary:
    summary, tasks = Summary(), []
    operators = {device: stored_columns(each, store.layers) for device, each in OPERATORS.items()}
    names = stored_columns(NAMES, store.layers)
    for cell in cells:
        try:
            offer = scheduler.offer(cell)
        except NotOffered as problem:
            summary.problems[cell.id] = problem
            continue
        sheets = [operators[cell.device], *([names] if cell.device == "cpu" else [])]
        if not force and all(any(_covers(each, cell, offer) for each in sheet) for sheet in sheets):
            summary.reused.append(cell.id)
        else:
            tasks.append(Task(cell, census_job(cell.device)))

    def record(outcome: Outcome) -> None:
        cell = outcome.cell
        if outcome.problem:
            summary.problems[cell.id] = outcome.problem
            return
        torch = outcome.facts["build"] if cell.torch == NIGHTLY else cell.torch
        origin = outcome.setup, outcome.provenance
        summary.changed |= record_census(store, torch, cell.device, *origin, outcome.events)
        summary.ran.append(f"{torch}-{cell.device}")

    scheduler.run(tasks, record)
    return summary


def _covers(column: Column, cell: Cell, offer: Offer) -> bool:
    setup = column.setup
    return (
        column.torch == cell.torch
        and column.method >= METHOD
        and (setup.source, setup.gpu_arch) == (offer.source, offer.gpu_arch)
        and (setup.python, setup.pins) == (cell.python, cell.pins)
        and offer.build in (None, setup.build)
    )
