"""Many small entries in one child, such that a crash costs only its own entry."""

from functools import partial
from typing import Any, Callable, List, Sequence

from ..events import Json
from ..isolation import Ending, Report, run_isolated

TIME_LIMIT = 120  # for one entry: a first CUDA call may load gigabytes


def run_batch(
    entries: Sequence[Any],
    measure: Callable[[Any], Json],
    is_sound: Callable[[], bool] = lambda: True,
) -> List[Json]:
    """A result for each entry. A child that `is_sound` rejects after an entry is replaced.

    A crash is believed only of a child's first entry, since an earlier one may have done the harm.
    """

    def in_child(remaining: Sequence[Any], report: Report) -> None:
        for entry in remaining:
            report(measure(entry))
            if not is_sound():
                return

    results: List[Json] = []
    while len(results) < len(entries):
        ending = run_isolated(partial(in_child, entries[len(results) :]), TIME_LIMIT)
        results += ending.reports or [cause_of_death(ending)]
    return results


def cause_of_death(ending: Ending) -> Json:
    if ending.no_verdict:
        return {"status": "unknown", "message": ending.no_verdict}
    if ending.timed_out:
        return {"status": "timeout"}
    if ending.signal:
        return {"status": "crash", "message": "killed by " + ending.signal}
    if "Traceback (most recent call last)" in ending.stderr:  # only our own code lets one through
        raise RuntimeError(ending.stderr.strip())
    return {"status": "unknown", "message": "it ended the process"}
