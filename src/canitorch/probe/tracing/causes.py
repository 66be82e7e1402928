"""What the second side has found so far, as plain data for the host."""

from typing import Any, Dict, Optional, Set

import numpy

from ..events import Json
from .sketches import TOLERANCES, Gap, Sketch, flat

MOST_CAUSES = 20


class Causes:
    def __init__(self) -> None:
        self.named: Dict[Any, Json] = {}
        self.dormant: Dict[str, Json] = {}  # dtypes that differ, and have changed no value so far
        self.rounding: Optional[Json] = None  # the first call that differs by no more
        self.growth: Optional[Json] = None  # the largest difference, where nothing is put right
        self.unexplained: Optional[Json] = None  # the first inputs that differ for no known cause
        self.apart: Set[str] = set()  # sites whose recorded values are worth keeping
        self.lacked_values = False
        self.is_whole = True  # every difference was either named or rounding, and was put right
        self.compared = self.not_compared = self.mended = 0

    def add(self, cause: Json) -> None:
        key = cause["site"], cause.get("backward") is None
        if key in self.named or len(self.named) < MOST_CAUSES:
            self.named.setdefault(key, dict(cause, times=0))["times"] += 1

    def note_apart(self, site: str, was_kept: bool) -> None:
        """Once values have been lacking, most of what differs only follows from that."""
        if not self.lacked_values:
            self.apart.add(site)
        self.lacked_values |= not was_kept

    def document(self) -> Json:
        return {
            "causes": list(self.named.values()),
            "dormant": list(self.dormant.values())[:MOST_CAUSES],
            "rounding": self.rounding,
            "growth": self.growth,
            "unexplained": self.unexplained,
            "wanted": sorted(self.apart) if self.lacked_values else [],
            "is_whole": self.is_whole and not self.unexplained,
            "mended": self.mended,
            "compared": self.compared,
            "not_compared": self.not_compared,
        }


def size_of(gap: Gap, ours: Sketch, theirs: Sketch, own: Any = None, recorded: Any = None) -> Json:
    """How large a difference is. It is exact where the recorded values were kept."""
    size: Json = {"relative": gap.relative}
    if ours.dtype != theirs.dtype:
        size["dtypes"] = [theirs.dtype, ours.dtype]
    if ours.shape != theirs.shape:
        return dict(size, shapes=[list(theirs.shape), list(ours.shape)])
    if recorded is None or flat(recorded).size != flat(own).size or not own.size:
        return size
    old, new = flat(recorded), flat(own)
    with numpy.errstate(all="ignore"):
        apart = abs(new - old)
    apart[(old == new) | (numpy.isnan(old) & numpy.isnan(new))] = 0
    apart[numpy.isnan(apart)] = numpy.inf
    at = int(apart.argmax())
    slack = min(TOLERANCES.get(ours.dtype, 0) * ours.size, apart[at] / 2)
    largest = ["{:.6g}".format(each[at]) for each in (old, new)]
    return dict(size, differing=int((apart > slack).sum()), of=int(old.size), largest=largest)
