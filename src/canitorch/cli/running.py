"""For the commands that run cells: their request, their progress, and what did not run."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import TYPE_CHECKING

from rich.live import Live
from rich.spinner import Spinner

from canitorch.backends.confinement import read_confinement
from canitorch.backends.protocol import Offer, Settings
from canitorch.cli.options import CellOptions
from canitorch.cli.output import note, stderr, styled
from canitorch.common.errors import CouldNotRun
from canitorch.common.grouping import grouped
from canitorch.common.text import counted, gigabytes
from canitorch.matrix.model import Cell, CellKey
from canitorch.matrix.ranges import describe
from canitorch.runner.scheduling import CellRequest
from canitorch.runner.tasks import Outcome, Progress

if TYPE_CHECKING:  # `try` does without it, and it is slow to import
    from canitorch.runner.measuring import Summary

AT_ONCE = 0.25  # seconds


class TerminalProgress(Progress):
    def __init__(self, brief: bool = False) -> None:
        self._brief = brief  # then nothing is said of a cell that answers at once
        self._stages: dict[CellKey, str] = {}
        self._started: dict[CellKey, float] = {}
        self._finished = self._total = 0
        self._spinner = Spinner("dots")
        self._live = Live(self._spinner, console=stderr, transient=True, refresh_per_second=5)

    def close(self) -> None:
        self._live.stop()

    def planned(self, offers: Sequence[tuple[Cell, Offer]]) -> None:
        self._total += len(offers)
        if missing := [(cell, offer) for cell, offer in offers if not offer.cached]:
            size = gigabytes(sum(offer.download_size for _, offer in missing))
            names = ", ".join(str(cell.key) for cell, _ in missing)
            note(f"To download: about {size} for {counted(len(missing), 'environment')} ({names}).")
        if offers and stderr.is_terminal:
            self._live.start()

    def stage(self, cell: Cell, stage: str) -> None:
        self._started.setdefault(cell.key, time.monotonic())
        self._stages[cell.key] = stage
        self._refresh()

    def warn(self, text: str) -> None:
        note(text, "yellow")

    def finished(self, outcome: Outcome) -> None:
        name = outcome.cell.key
        self._finished += 1
        self._stages.pop(name, None)
        self._refresh()
        started = self._started.pop(name, None)
        seconds = time.monotonic() - started if started else 0
        took = f" in {seconds:.1f} s" if started else ""
        ending = f"not run: {outcome.problem}" if outcome.problem else f"done{took}"
        if not self._brief or seconds > AT_ONCE:
            note(f"[{self._finished}/{self._total}] {name} {ending}", "dim")
        if self._finished == self._total:
            self._live.stop()

    def _refresh(self) -> None:
        busy = ", ".join(f"{stage} {name}" for name, stage in self._stages.copy().items())
        self._spinner.update(text=styled(f"{self._finished}/{self._total} {busy}"))


def note_gaps(problems: Mapping[CellKey, CouldNotRun], releases: Sequence[str]) -> None:
    gaps = grouped(((device, str(why)), torch) for (torch, device), why in problems.items())
    for (device, reason), members in gaps.items():
        note(f"not-run on {device}, {describe(members, releases)}: {reason}")


def cell_request(options: CellOptions, shard: str | None = None, warm: bool = False) -> CellRequest:
    given = vars(options).copy()
    opened = [given.pop(each) for each in ("allow_write", "env", "memory", "unconfined")]
    given["confinement"] = read_confinement(*opened)
    settings = Settings(**{field.name: given.pop(field.name) for field in fields(Settings)})
    return CellRequest(settings, TerminalProgress(warm), shard=shard, warm=warm, **given)


def not_run_document(summary: "Summary") -> list[dict[str, str]]:
    cells = [{"cell": str(cell), "reason": str(why)} for cell, why in summary.problems.items()]
    checks = summary.unmeasured.items()
    return cells + [{"cell": str(cell), "check": key, "reason": why} for (cell, key), why in checks]
