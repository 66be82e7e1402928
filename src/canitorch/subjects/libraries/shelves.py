"""From pairs and their pins to tasks. The releases of one Python share a shelf of packages."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from packaging.version import Version

from canitorch.cells.backends.protocol import Job
from canitorch.cells.envs.builder import SHELF
from canitorch.cells.runner.tasks import Task
from canitorch.core.grouping import grouped
from canitorch.core.matrix.model import Cell, Library, Matrix
from canitorch.store.census.model import CensusTable, Column
from canitorch.store.census.recording import Measured, Taken
from canitorch.store.records import Provenance, Setup
from canitorch.subjects.census_plan import TIME_LIMIT
from canitorch.subjects.installs.measuring import FROM_THE_INDEX
from canitorch.subjects.installs.reading import TRITON
from canitorch.subjects.installs.stacks import Stack
from canitorch.subjects.libraries.model import key_of
from canitorch.subjects.libraries.resolving import pins_for

RUNS_IN_A_TASK = 80  # each task loads torch anew, and is stored when it ends
PASSING_AT_ONCE = 2
PINS_ON_A_SHELF = 350  # a few gigabytes


class Pair(NamedTuple):
    cell: Cell
    name: str
    version: str

    @property
    def key(self) -> str:
        return key_of(self.name, self.version)

    @property
    def pin(self) -> str:
        return f"{self.name}=={self.version}"


Pins = Mapping[Pair, Sequence[str]]


def name_in(pin: str) -> str:
    return pin.partition("==")[0]


@cache
def exact(requirements: tuple[str, ...], python: str) -> list[str]:
    return pins_for(requirements, python, ["--no-deps"]) if requirements else []


def companions_of(library: Library, stack: Stack, python: str) -> list[str] | None:
    """Exact pins, or None if that release lacks one of them."""
    pins = [f"{TRITON}=={stack.triton}"] if library.with_triton and stack.triton else []
    for name in library.companions:
        if not (versions := stack.companion(name, python)):
            return None
        pins += [f"{name}=={versions[-1]}", *exact(tuple(stack.beside_companion(name)), python)]
    return pins


def stages_for(pins: Pins, matrix: Matrix, hidden: Sequence[str] = ()) -> Iterator[list[Task]]:
    """One shelf at a time. Each triton is so large that it gets its own."""
    by_shelf = grouped(
        ((pair.cell.python, *(each for each in own if name_in(each) == TRITON)), pair)
        for pair, own in pins.items()
    )
    for _, pairs in sorted(by_shelf.items()):
        stage: dict[Pair, Sequence[str]] = {}
        shelf: set[str] = set()
        for pair in sorted(pairs, key=lambda each: (each.name, Version(each.version))):
            if len(shelf.union(pins[pair])) > PINS_ON_A_SHELF and stage:
                yield from _in_turns(_tasks(stage, shelf, matrix, hidden))
                stage, shelf = {}, set()
            stage[pair] = pins[pair]
            shelf.update(pins[pair])
        yield from _in_turns(_tasks(stage, shelf, matrix, hidden))


def _in_turns(tasks: Sequence[Task]) -> Iterator[list[Task]]:
    """Only a few environments of another Python are on the disk at a time."""
    passing = list(dict.fromkeys(each.cell.torch for each in tasks if each.is_passing))
    turns = {torch: at // PASSING_AT_ONCE for at, torch in enumerate(passing)}
    yield from grouped((turns.get(each.cell.torch, 0), each) for each in tasks).values()


def _tasks(pins: Pins, shelf: set[str], matrix: Matrix, hidden: Sequence[str]) -> list[Task]:
    """torch is loaded once for many runs, and with it NumPy, so each NumPy has its own tasks."""
    own_pythons = {each.torch: each.python for each in matrix.releases}
    uses = {name: each.use for name, each in matrix.libraries.items()}
    by_numpy = grouped(
        ((pair.cell, numpy), {"key": pair.key, "pins": [each for each in own if each != numpy]})
        for pair, own in pins.items()
        for numpy in own
        if name_in(numpy) == "numpy"
    )
    tasks = []
    for (cell, numpy), runs in sorted(by_numpy.items(), key=lambda each: Version(each[0][0].torch)):
        shelved = replace(cell, extras=(SHELF, *sorted(shelf)))
        for at in range(0, len(runs), RUNS_IN_A_TASK):
            own = runs[at : at + RUNS_IN_A_TASK]
            parameters = {"numpy": numpy, "uses": uses, "hidden": hidden, "runs": own}
            job = Job("census.libraries", parameters, {}, TIME_LIMIT)
            tasks.append(Task(shelved, job, is_passing=cell.python != own_pythons[cell.torch]))
    return tasks


def taken(
    table: CensusTable[Any],
    entries: Iterable[tuple[Pair, Any]],
    provenance: Provenance = FROM_THE_INDEX,
) -> Taken:
    """In the column of each release's own set-up."""
    found: Taken = []
    for cell, own in grouped((pair.cell, (pair.key, entry)) for pair, entry in entries).items():
        setup = Setup(source="index", build=cell.torch, python=cell.python, pins=cell.pins)
        column = Column(torch=cell.torch, setup=setup, provenance=provenance, method=table.method)
        found.append((table, Measured(column, dict(own))))
    return found
