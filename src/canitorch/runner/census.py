"""Takes the tables of the census that a store lacks."""

from collections.abc import Sequence
from typing import Any

from canitorch.backends.protocol import Job, Offer
from canitorch.census.checkpoints import Checkpoints
from canitorch.census.model import (
    CHECKPOINTS,
    METHOD,
    SAVED_FILES,
    TABLES,
    WHEELS,
    CensusTable,
    Column,
    tables_of,
)
from canitorch.census.recording import Measured, parse_census, record_census
from canitorch.census.sheets import open_sheets
from canitorch.census.stack_tables import StackTables
from canitorch.common.errors import BadInput
from canitorch.envs.declared import declared_wheels
from canitorch.matrix.model import Cell, CellKey, Matrix
from canitorch.results.model import Provenance, Setup
from canitorch.results.store import Store
from canitorch.runner.census_jobs import census_job
from canitorch.runner.census_setups import OTHER_SETUPS
from canitorch.runner.checkpoint_pairs import CheckpointPairs
from canitorch.runner.measuring import Summary
from canitorch.runner.tasks import Outcome, Task

FROM_THE_INDEX = Provenance(backend="index", variant="stock", cpu="", threads=0)
LATER = {*OTHER_SETUPS, "saved files"}  # the needs that further tasks meet


def tables_named(names: Sequence[str]) -> list[CensusTable[Any]]:
    """With no name, those that need nothing but the cell."""
    known = list(dict.fromkeys(table.name for table in TABLES))
    wanted = {each.strip() for name in names for each in name.split(",")}
    if unknown := sorted(wanted - {*known, "all"}):
        raise BadInput(f"--table: there is no '{unknown[0]}'", f"Name all, or {', '.join(known)}.")
    if not wanted:
        return [table for table in TABLES if table.needs == "cell"]
    return [table for table in TABLES if wanted & {table.name, "all"}]


class CensusRun:
    def __init__(
        self, matrix: Matrix, store: Store, tables: Sequence[CensusTable[Any]], force: bool
    ) -> None:
        self._matrix, self._store, self._tables = matrix, store, tables
        self._reusable = [
            (table, column)
            for table in tables
            for sheet in open_sheets(table, store.layers)
            for column in sheet.columns
            if column.method >= table.method and not force
        ]
        self._of_default_wheels: list[tuple[Cell, Offer]] = []
        self._begun: set[tuple[str, Cell]] = set()
        self._concerned: set[CellKey] = set()
        self._measured: set[CellKey] = set()
        stored = None if force else Checkpoints(matrix, store.layers)
        self._pairs = CheckpointPairs(stored, loads=CHECKPOINTS in tables)

    def job_for(self, cell: Cell, offer: Offer, summary: Summary) -> Job | None:
        needs = ["cell"]
        if offer.source == "index" and cell.device == "cpu":
            needs.append("default wheel")
            self._of_default_wheels.append((cell, offer))
            if WHEELS in self._tables:
                summary.changed |= self._list_wheels(cell)
        tables = [t for t in tables_of(cell.key.device) if t in self._tables and t.needs in needs]
        lacking = [table for table in tables if not self._has(table, cell, offer)]
        comes_later = "default wheel" in needs and any(t.needs in LATER for t in self._tables)
        if tables or comes_later:
            self._concerned.add(cell.key)
        return census_job(lacking) if lacking else None

    def further_tasks(self, summary: Summary) -> list[Task]:
        stack, tasks = StackTables(self._matrix, self._store.layers), []
        for table in self._tables:
            for own, offer in self._of_default_wheels if table.needs in OTHER_SETUPS else ():
                for cell, parameters in OTHER_SETUPS[table.needs](own, stack):
                    if (table.name, cell) not in self._begun and not self._has(table, cell, offer):
                        self._begun.add((table.name, cell))
                        job = census_job([table], **parameters)
                        tasks.append(Task(cell, job, is_passing=cell.python != own.python))
        if any(table.needs == "saved files" for table in self._tables):
            tasks += self._pairs.next_tasks([cell for cell, _ in self._of_default_wheels])
        summary.ran = len(self._measured)
        summary.reused = len(self._concerned - self._measured - set(summary.problems))
        return tasks

    def record(self, outcome: Outcome, summary: Summary) -> None:
        taken = parse_census(outcome.stored_as, outcome.setup, outcome.provenance, outcome.events)
        if saved := self._pairs.take_files(outcome):
            taken.append((SAVED_FILES, Measured(_column(outcome, SAVED_FILES), saved)))
        summary.changed |= record_census(self._store, taken)
        self._measured.add(outcome.cell.key)

    def _has(self, table: CensusTable[Any], cell: Cell, offer: Offer) -> bool:
        return any(
            each is table and column.torch == cell.torch and offer.gives(column.setup, cell)
            for each, column in self._reusable
        )

    def _list_wheels(self, cell: Cell) -> bool:
        """Always afresh: an old release may gain a wheel, or a companion."""
        setup = Setup(source="index", build=cell.torch, python=cell.python, pins=cell.pins)
        column = Column(torch=cell.torch, setup=setup, provenance=FROM_THE_INDEX, method=METHOD)
        listed = Measured(column, declared_wheels(self._matrix, cell))
        return record_census(self._store, [(WHEELS, listed)])


def _column(outcome: Outcome, table: CensusTable[Any]) -> Column:
    torch, setup = outcome.stored_as.torch, outcome.setup
    return Column(torch=torch, setup=setup, provenance=outcome.provenance, method=table.method)
