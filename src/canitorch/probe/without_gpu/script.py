"""Runs a user's script without a GPU.

It runs in a fork of the probe, since a new interpreter would have no null runtime.
"""

import os
import sys
from typing import List, Tuple

from ..events import Json, emit
from ..fresh import writable_copy
from ..isolation import Ending, Report, run_isolated
from ..main_module import run_as_main, wait_for_threads
from ..script import Run
from ..user_errors import described
from . import rule
from .assertions import compiled
from .runtime.memory import FILLS
from .watch import Watch


def run(job: Json) -> None:
    runs: List[Json] = []
    while len(runs) < len(FILLS) and all(map(rule.needs_other_fill, runs)):
        with writable_copy(job["files"]) as root:
            watched = _WatchedRun(job, root, FILLS[len(runs)])
            event = watched.observe()
        if event["event"] != "observed":
            emit(**event)
            return
        runs.append(dict(event, watched=watched.notes))
    emit(**rule.concluded(runs))


class _WatchedRun(Run):
    def __init__(self, job: Json, root: str, fill: int) -> None:
        super().__init__(job, root)
        self._fill = fill
        self.notes: Json = {}

    def execute(self) -> Tuple[Ending, Json]:
        ending = run_isolated(self._be_script, self.job["timeout"])
        said = ending.reports[0] if ending.reports else {}
        self.notes = said.get("watched", {})
        return ending._replace(exit_code=said.get("status", ending.exit_code)), said

    def _be_script(self, report: Report) -> None:
        os.chdir(self.folder)
        # By line, or a crash would take the last output with it.
        sys.stdout = os.fdopen(1, "w", 1, closefd=False)
        watch = Watch(self.root, self._fill)
        status, error = run_as_main(self.script, self.argv, compiled)
        wait_for_threads()
        raised = {"error": described(error)} if error else {}
        report(dict(raised, status=status, watched=watch.notes()))
