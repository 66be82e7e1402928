"""Live progress on a terminal, and a line a cell anywhere else."""

import time
from collections.abc import Sequence
from typing import Self

from rich.live import Live
from rich.spinner import Spinner

from canitorch.backends.protocol import Offer
from canitorch.cli.output import note, stderr, styled
from canitorch.matrix.model import Cell
from canitorch.runner.tasks import Outcome
from canitorch.text import counted, gigabytes


class TerminalProgress:
    def __init__(self) -> None:
        self._stages: dict[str, str] = {}
        self._started: dict[str, float] = {}
        self._finished = self._total = 0
        self._spinner = Spinner("dots")
        self._live = Live(self._spinner, console=stderr, transient=True, refresh_per_second=5)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._live.stop()

    def planned(self, offers: Sequence[tuple[Cell, Offer]]) -> None:
        self._total += len(offers)
        if missing := [(cell, offer) for cell, offer in offers if not offer.cached]:
            size = gigabytes(sum(offer.download_size for _, offer in missing))
            names = ", ".join(cell.id for cell, _ in missing)
            note(f"To download: about {size} for {counted(len(missing), 'environment')} ({names}).")
        if offers and stderr.is_terminal:
            self._live.start()

    def stage(self, cell: Cell, stage: str) -> None:
        self._started.setdefault(cell.id, time.monotonic())
        self._stages[cell.id] = stage
        self._refresh()

    def warn(self, text: str) -> None:
        note(text, "yellow")

    def finished(self, outcome: Outcome) -> None:
        name = outcome.cell.id
        self._finished += 1
        self._stages.pop(name, None)
        self._refresh()
        started = self._started.pop(name, None)
        took = f" in {time.monotonic() - started:.1f} s" if started else ""
        ending = f"not run: {outcome.problem}" if outcome.problem else f"done{took}"
        note(f"[{self._finished}/{self._total}] {name} {ending}", "dim")
        if self._finished == self._total:
            self._live.stop()

    def _refresh(self) -> None:
        busy = ", ".join(f"{stage} {name}" for name, stage in self._stages.copy().items())
        self._spinner.update(text=styled(f"{self._finished}/{self._total} {busy}"))
