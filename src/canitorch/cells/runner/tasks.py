"""What a scheduler takes and gives. Cases, scripts and the census all go this way."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from canitorch.cells.backends.protocol import Event, Job, Offer
from canitorch.core.errors import CouldNotRun, NotOffered
from canitorch.core.matrix.model import NIGHTLY, Cell, CellKey
from canitorch.core.text import counted, gigabytes, notice
from canitorch.store.records import Provenance, Setup

MOST_NAMED = 6
START_UP_SECONDS = 300


@dataclass(frozen=True)
class Task:
    cell: Cell
    job: Job
    is_passing: bool = False  # an environment that is built for it alone is not kept


@dataclass
class Outcome:
    """With a `problem`, the events are those that came before it."""

    cell: Cell
    offer: Offer | None = None
    facts: Event = field(default_factory=dict)  # see probe/facts.py; empty if it never started
    events: list[Event] = field(default_factory=list)
    problem: CouldNotRun | None = None

    @property
    def stored_as(self) -> CellKey:
        """Each night's build is a cell of its own."""
        is_nightly = self.cell.torch == NIGHTLY
        return self.cell.key._replace(torch=self.facts["build"]) if is_nightly else self.cell.key

    @property
    def setup(self) -> Setup:
        assert self.offer
        build, gpu_arch = self.facts["build"], self.facts.get("gpu_arch")
        python, pins = self.cell.python, self.cell.packages
        return Setup(
            source=self.offer.source,
            build=build,
            python=python,
            pins=pins,
            gpu_arch=gpu_arch,
            without_gpu=self.facts.get("without_gpu"),
        )

    @property
    def provenance(self) -> Provenance:
        assert self.offer
        known = {name: self.facts.get(name) for name in ("cpu", "threads", "numpy", "gpu")}
        origin = {"backend": self.offer.backend, "variant": self.offer.variant}
        return Provenance.model_validate(known | origin)


class Progress:
    """Shows nothing by itself."""

    def planned(self, offers: Sequence[tuple[Cell, Offer]]) -> None:
        """Called before anything is downloaded."""

    def stage(self, cell: Cell, stage: str) -> None:
        """May be called from any thread."""

    def warn(self, text: str) -> None: ...

    def finished(self, outcome: Outcome) -> None: ...

    def close(self) -> None: ...


class DownloadsOnly(Progress):
    def planned(self, offers: Sequence[tuple[Cell, Offer]]) -> None:
        if missing := [(cell, offer) for cell, offer in offers if not offer.cached]:
            size = gigabytes(sum(offer.download_size for _, offer in missing))
            names = ", ".join(str(cell.key) for cell, _ in missing[:MOST_NAMED])
            names += " and more" if missing[MOST_NAMED:] else ""
            notice(
                f"To download: about {size} for {counted(len(missing), 'environment')} ({names})."
            )

    def warn(self, text: str) -> None:
        notice(text)


class Scheduler(Protocol):
    def offer(self, cell: Cell) -> Offer:
        """Raises NotOffered."""

    def run(self, tasks: Sequence[Task], deliver: Callable[[Outcome], None]) -> None:
        """Delivers one outcome for each task, in the calling thread, as each finishes."""


def with_offers(
    scheduler: Scheduler, tasks: Sequence[Task], deliver: Callable[[Outcome], None]
) -> list[tuple[Task, Offer]]:
    """The tasks that can run. Each of the others is delivered at once, with its reason."""
    offered = []
    for task in tasks:
        try:
            offered.append((task, scheduler.offer(task.cell)))
        except NotOffered as problem:
            deliver(Outcome(task.cell, problem=problem))
    return offered
