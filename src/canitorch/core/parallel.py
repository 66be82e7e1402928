"""Shares work among forks of this process, which need no copy of what it has loaded."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

from canitorch.core.errors import CouldNotRun

Item = TypeVar("Item")
Done = TypeVar("Done")

_forked: Callable[[int], object]


def processes_for(most: int) -> int:
    can_fork = sys.platform == "linux" and threading.active_count() == 1
    return max(1, min(len(os.sched_getaffinity(0)), most)) if can_fork else 1


def shared_out(work: Callable[[Item], Done], items: Sequence[Item], processes: int) -> list[Done]:
    """In the order of the items. The forks begin with the first, and this process with the last."""
    if processes == 1:
        return list(map(work, items))
    forks = multiprocessing.get_context("fork")
    pool = ProcessPoolExecutor(processes - 1, forks, _start, (lambda at: work(items[at]),))
    try:
        futures: list[Future[Any]] = [pool.submit(_work, at) for at in range(len(items))]
        own = {at: work(items[at]) for at in reversed(range(len(items))) if futures[at].cancel()}
        return [own[at] if at in own else each.result() for at, each in enumerate(futures)]
    except BrokenProcessPool as error:
        raise CouldNotRun("one of canitorch's processes was killed", "Is memory short?") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _start(work: Callable[[int], object]) -> None:
    global _forked
    _forked = work
    gc.freeze()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=_end_with_the_parent, daemon=True).start()


def _end_with_the_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work(at: int) -> object:
    return _forked(at)
