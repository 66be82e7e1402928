"""Runs a script in cells."""

from collections.abc import Sequence
from dataclasses import dataclass

from canitorch.backends.protocol import Job
from canitorch.errors import CouldNotRun
from canitorch.matrix.model import Cell
from canitorch.runner.cases import START_UP_SECONDS
from canitorch.runner.tasks import Outcome, Scheduler, Task
from canitorch.trial.behaviour import Behaviour, not_run, observed
from canitorch.trial.script import WORKING_FOLDER, Script


@dataclass(frozen=True)
class ScriptRunner:
    scheduler: Scheduler
    script: Script
    timeout: float

    def run(self, cells: Sequence[Cell]) -> list[Behaviour]:
        """In the order of `cells`."""
        parameters = {
            "script": self.script.path,
            "folder": WORKING_FOLDER,
            "arguments": list(self.script.arguments),
            "timeout": self.timeout,
        }
        job = Job("script", parameters, self.script.files, START_UP_SECONDS + self.timeout)
        return [self._behaviour(each) for each in run_job(self.scheduler, cells, job)]

    def _behaviour(self, outcome: Outcome) -> Behaviour:
        if outcome.problem:
            return not_run(outcome.cell, outcome.problem)
        (event,) = outcome.events
        if event["event"] == "unmeasured":
            return not_run(outcome.cell, CouldNotRun(event["reason"]))
        if left_behind := self.script.left_behind(event.get("missing_file")):
            reason = f"needs the file {left_behind}: add it with --include"
            return not_run(outcome.cell, CouldNotRun(reason))
        return observed(outcome.cell, event, outcome.facts)


def run_job(scheduler: Scheduler, cells: Sequence[Cell], job: Job) -> list[Outcome]:
    """For a job that starts without torch, so that the scheduler cannot see a damaged cell."""
    outcomes = _outcomes(scheduler, cells, job)
    broken = [cell for cell in cells if any(each.get("broken") for each in outcomes[cell].events)]
    if broken:
        # This job does import torch, and the scheduler builds again whatever it fails in.
        checked = _outcomes(scheduler, broken, Job("describe"))
        outcomes |= _outcomes(
            scheduler, [cell for cell in broken if not checked[cell].problem], job
        )
    return [outcomes[cell] for cell in cells]


def _outcomes(scheduler: Scheduler, cells: Sequence[Cell], job: Job) -> dict[Cell, Outcome]:
    outcomes: list[Outcome] = []
    scheduler.run([Task(cell, job) for cell in cells], outcomes.append)
    return {outcome.cell: outcome for outcome in outcomes}
