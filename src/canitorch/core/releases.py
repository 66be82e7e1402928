"""Sets of releases, which print themselves as ranges for people and as specifiers for pip."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import Generic, TypeVar

from canitorch.core.grouping import grouped

Value = TypeVar("Value")
DASH = "\N{EN DASH}"


@dataclass(frozen=True)
class Span(Generic[Value]):
    releases: tuple[str, ...]
    value: Value

    @property
    def label(self) -> str:
        first, last = self.releases[0], self.releases[-1]
        return first if first == last else f"{first}{DASH}{last}"


def minor_of(release: str) -> str:
    return ".".join(release.split(".")[:2])


def fold(releases: Iterable[str], value_of: Callable[[str], Value]) -> list[Span[Value]]:
    """Runs of neighbours with an equal value."""
    return [Span(tuple(run), value) for value, run in groupby(releases, value_of)]


class ReleaseSet(list[str]):
    """Oldest first. It prints like '1.0.0-1.6.0, 1.8.1', and no range spans a known non-member."""

    def __init__(self, members: Iterable[str] = (), known: Sequence[str] | None = None) -> None:
        chosen = dict.fromkeys(members)
        self.known = list(chosen) if known is None else known
        super().__init__(filter(chosen.__contains__, self.known))
        if len(self) < len(chosen):  # a nightly, or a release that only a thread names
            self.extend(each for each in chosen if each not in self.known)

    def of(self, members: Iterable[str]) -> "ReleaseSet":
        """Another set among the same known releases."""
        return ReleaseSet(members, self.known)

    def where(self, test: Callable[[str], object]) -> "ReleaseSet":
        return self.of(filter(test, self))

    def grouped(self, pairs: Iterable[tuple[Value, str]]) -> dict[Value, "ReleaseSet"]:
        """Each key with the releases that come with it."""
        return {key: self.of(members) for key, members in grouped(pairs).items()}

    def __and__(self, other: Collection[str]) -> "ReleaseSet":
        return self.where(other.__contains__)

    def __sub__(self, other: Collection[str]) -> "ReleaseSet":
        return self.where(lambda torch: torch not in other)

    def __str__(self) -> str:
        return _in_ranges(tuple(self), tuple(self.known))

    @property
    def specifier(self) -> str | None:
        """For pip. It is closed at both ends: a release that is not out yet was not tried."""
        positions = [at for at, name in enumerate(self.known) if name in self]
        if not positions:
            return None
        inside = self.known[positions[0] : positions[-1] + 1]
        if len(inside) == 1:
            return f"=={inside[0]}"
        bounds = [f">={inside[0]}"]
        for minor, patches in grouped((minor_of(name), name) for name in inside).items():
            excluded = [name for name in patches if name not in self]
            bounds += [
                f"!={each}" for each in ([f"{minor}.*"] if excluded == patches else excluded)
            ]
        return ",".join([*bounds, f"<={inside[-1]}"])


@lru_cache(maxsize=4096)
def _in_ranges(members: tuple[str, ...], known: tuple[str, ...]) -> str:
    labels = [span.label for span in fold(known, set(members).__contains__) if span.value]
    return ", ".join([*labels, *(each for each in members if each not in known)])
