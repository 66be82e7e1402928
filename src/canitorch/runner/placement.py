"""Decides which worker takes which cell, from what the workers have stated."""

from collections.abc import Mapping, Sequence

from canitorch.backends.protocol import Offer
from canitorch.errors import CouldNotRun, NotOffered
from canitorch.probe.gpu_reasons import NO_GPU
from canitorch.runner.cluster_worker import Answer

Offers = Mapping[str, Offer]  # by worker

# Building an environment costs about as much as running this many cells.
WORTH_WAITING = 4


def able_workers(answers: Mapping[str, Answer]) -> dict[str, Offer]:
    """Those with the newest GPU that can run the cell, so that every run picks one set-up."""
    offers = {worker: each for worker, each in answers.items() if isinstance(each, Offer)}
    newest = max((float(each.gpu_arch or 0) for each in offers.values()), default=0)
    return {worker: each for worker, each in offers.items() if float(each.gpu_arch or 0) == newest}


def refusal(answers: Mapping[str, Answer]) -> CouldNotRun:
    """Why no worker takes a cell. A sound worker's word counts first, and one with a GPU most."""
    problems = [each for each in answers.values() if isinstance(each, CouldNotRun)]
    if not problems:
        return CouldNotRun("the cluster has no worker", "Start one with `dask worker ADDRESS`.")
    return min(problems, key=lambda each: (not isinstance(each, NotOffered), each.cause == NO_GPU))


def next_for(worker: str, waiting: Sequence[Offers]) -> int | None:
    """The index of the waiting cell that a worker with a free thread should take."""
    possible = [index for index, offers in enumerate(waiting) if worker in offers]
    possible.sort(key=lambda index: len(waiting[index]))  # first, what few others can run
    held_here = [index for index in possible if waiting[index][worker].cached]
    held_nowhere = [
        index for index in possible if not any(each.cached for each in waiting[index].values())
    ]
    if preferred := held_here or held_nowhere:
        return preferred[0]
    return possible[-1] if len(possible) > WORTH_WAITING else None
