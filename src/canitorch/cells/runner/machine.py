"""Schedules tasks on this machine."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack
from dataclasses import replace

from canitorch.cells.backends.protocol import Backend, Offer
from canitorch.cells.runner.tasks import Outcome, Progress, Task, with_offers
from canitorch.core.errors import CouldNotRun, DamagedEnvironment
from canitorch.core.matrix.model import Cell
from canitorch.core.processes import Cancellation
from canitorch.core.secrets import Secrets

MAX_DEFAULT_JOBS = 8
PARALLEL_BUILDS = 4  # mostly waiting for the network
# Of an event: the probe's own words, and what only goes on to another cell.
NEVER_MASKED = (
    "event",
    "outcome",
    "raised_by",
    "kind",
    "case",
    "check",
    "code",
    "written",
    "record",
)


def default_jobs() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, MAX_DEFAULT_JOBS)


class MachineScheduler:
    def __init__(
        self,
        backend: Backend,
        jobs: int,
        progress: Progress,
        cancellation: Cancellation,
        secrets: Secrets,
    ) -> None:
        self._secrets = secrets
        self._backend = backend
        self._jobs = jobs
        self._progress = progress
        self._cancellation = cancellation
        self._running = threading.Semaphore(jobs)
        self._building = threading.Semaphore(PARALLEL_BUILDS)

    def offer(self, cell: Cell) -> Offer:
        return self._backend.offer(cell)

    def run(self, tasks: Sequence[Task], deliver: Callable[[Outcome], None]) -> None:
        offered = with_offers(self, tasks, deliver)
        # Cached cells go first, before a build can evict them. Then the newest, which take longest.
        offered.reverse()
        offered.sort(key=lambda each: not each[1].cached)
        self._progress.planned([(task.cell, offer) for task, offer in offered])
        with ThreadPoolExecutor(self._jobs + PARALLEL_BUILDS) as pool:
            try:
                futures = [pool.submit(self.execute, task, offer) for task, offer in offered]
                for future in as_completed(futures):
                    outcome = future.result()
                    deliver(outcome)
                    self._progress.finished(outcome)
            except BaseException:
                pool.shutdown(wait=False, cancel_futures=True)
                self._cancellation.request()
                raise

    def execute(self, task: Task, offer: Offer) -> Outcome:
        outcome = self._attempt(task, offer, building=not offer.cached)
        damaged = isinstance(outcome.problem, DamagedEnvironment)
        if damaged and offer.cached and self._backend.discard(task.cell):
            self._progress.warn(f"{task.cell.key}: {outcome.problem}. Building it again.")
            outcome = self._attempt(task, offer, building=True)
        if task.is_passing and not offer.cached:
            self._backend.discard(replace(task.cell, extras=()))
        return outcome

    def _attempt(self, task: Task, offer: Offer, building: bool) -> Outcome:
        outcome = Outcome(task.cell, offer)
        try:
            with ExitStack() as held:
                with ExitStack() as turn:
                    if building:
                        turn.enter_context(self._building)
                        self._progress.stage(task.cell, "building")
                    self._cancellation.check()
                    session = held.enter_context(self._backend.start(task.cell))
                with self._running:
                    self._progress.stage(task.cell, "running")
                    for event in session.run(
                        task.job.without_gpu() if task.cell.without_gpu else task.job
                    ):
                        if event["event"] == "ready":
                            outcome.facts = event["facts"]
                        else:  # all pass here, so nothing later can print or store a secret
                            outcome.events.append(
                                self._secrets.masked_throughout(event, NEVER_MASKED)
                            )
        except CouldNotRun as problem:
            outcome.problem = type(problem)(self._secrets.masked(problem.cause), problem.next_step)
        except OSError as error:
            place = f" ({error.filename})" if error.filename else ""
            outcome.problem = CouldNotRun(f"environment broken: {error.strerror or error}{place}")
        return outcome
