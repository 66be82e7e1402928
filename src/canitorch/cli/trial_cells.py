"""From the options of `try`, `bisect` and `new` to their cells and their script."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from canitorch.cli.options import CellOptions
from canitorch.cli.output import note
from canitorch.cli.scheduling import scheduled_cells
from canitorch.cli.trial_options import TrialOptions
from canitorch.errors import BadInput
from canitorch.matrix.model import Cell, Matrix
from canitorch.matrix.selectors import Selection
from canitorch.runner.tasks import Scheduler
from canitorch.trial.behaviour import Behaviour
from canitorch.trial.findings import Findings, judged
from canitorch.trial.judge import Judge
from canitorch.trial.running import ScriptRunner
from canitorch.trial.script import Script, pack_script
from canitorch.trial.sources import Source, read_source
from canitorch.trial.typos import refuse_typos, refuse_unparsed
from canitorch.trial.variation import read_variation


@contextmanager
def varied_cells(
    cells: CellOptions, trial: TrialOptions, matrix: Matrix, default_torch: str = "quick"
) -> Iterator[tuple[Selection, Scheduler]]:
    if math.isnan(trial.timeout) or math.isnan(trial.tolerance):
        raise BadInput("--timeout and --tolerance must be numbers")
    if cells.python and (trial.packages or trial.requirements or trial.python_version):
        raise BadInput("--python uses an environment as it is, with its own Python and packages")
    variation = read_variation(trial.python_version, trial.packages or [], trial.requirements or [])
    for remark in variation.remarks:
        note(remark)
    with scheduled_cells(cells, matrix, default_torch, "cpu") as (selection, scheduler):
        varied = [variation.apply(cell, matrix) for cell in selection.cells]
        yield replace(selection, cells=varied), scheduler


def load_script(
    file: str | None, code: str | None, arguments: Sequence[str] | None, trial: TrialOptions
) -> tuple[Source, Script]:
    if code is not None and file is not None:  # as for python -c, all that follows is arguments
        arguments = [file, *(arguments or [])]
    source = read_source(file, code)
    script = pack_script(source, arguments or [], trial.include or [])
    for remark in script.remarks:
        note(remark)
    return source, script


def try_script(
    source: Source, script: Script, cells: CellOptions, trial: TrialOptions, matrix: Matrix
) -> tuple[Findings, Selection]:
    with varied_cells(cells, trial, matrix) as (selection, scheduler):
        refuse_typos(source, selection.cells)
        runner = ScriptRunner(scheduler, script, trial.timeout)
        behaviours = runner.run(selection.cells)
        refuse_unparsed(source, behaviours)
        return judged(behaviours, judge_of(runner, trial), matrix.names), selection


def judge_of(runner: ScriptRunner, trial: TrialOptions) -> Judge:
    def repeat(cells: Sequence[Cell]) -> list[Behaviour]:
        if cells:
            note(
                f"Repeating on {', '.join(cell.torch for cell in cells)}, to rule out chance.",
                "dim",
            )
        return runner.run(cells)

    return Judge(repeat, trial.tolerance)
