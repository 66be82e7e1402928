"""Makes the clocks that a script reads jump, so that whatever it prints of them is seen to vary.

Two plain runs may well agree on a rounded time. Code that only waits, as a queue does, keeps the
true clocks.
"""

import datetime
import os
import sys
import time
from typing import Any

JUMP = 1.237  # seconds, at each reading
ZONE = "XXX-5:37:41"  # changes the hour, the minute and the second
CLOCKS = ("time", "perf_counter", "monotonic", "process_time", "thread_time", "clock")
REPORTING = ("__main__", "timeit", "logging", "unittest", "tqdm")


class _Jumps:
    def __init__(self, root: str) -> None:
        self._root, self._total = root, 0.0

    def for_caller(self) -> float:
        frame = sys._getframe(2)
        package = str(frame.f_globals.get("__name__")).partition(".")[0]
        if package not in REPORTING and not frame.f_code.co_filename.startswith(self._root):
            return 0
        self._total += JUMP
        return self._total


class _Clock:
    def __init__(self, read: Any, jumps: _Jumps) -> None:
        self._read, self._jumps = read, jumps

    def __call__(self) -> Any:
        now, jump = self._read(), self._jumps.for_caller()
        return now + (int(jump * 1e9) if isinstance(now, int) else jump)


def shift(root: str) -> None:
    jumps, true_datetime = _Jumps(root), datetime.datetime

    class Shifted(datetime.datetime):
        @classmethod
        def now(cls, tz: Any = None) -> Any:
            return true_datetime.now(tz) + datetime.timedelta(seconds=jumps.for_caller())

        @classmethod
        def utcnow(cls) -> Any:
            return true_datetime.utcnow() + datetime.timedelta(seconds=jumps.for_caller())

    for name in (*CLOCKS, *(each + "_ns" for each in CLOCKS)):
        if hasattr(time, name):
            setattr(time, name, _Clock(getattr(time, name), jumps))
    vars(datetime)["datetime"] = Shifted
    sys.modules.pop("timeit", None)  # it holds on to the clock that it found
    os.environ["TZ"] = ZONE
    time.tzset()
