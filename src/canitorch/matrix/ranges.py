"""Folds neighbouring releases into ranges, for people and for pip."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Generic, TypeVar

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


def describe(members: Collection[str], known: Sequence[str]) -> str:
    """Like '1.0.0-1.6.0, 1.8.1'. A range never spans a known release that is not a member."""
    labels = [span.label for span in fold(known, members.__contains__) if span.value]
    return ", ".join([*labels, *(name for name in members if name not in known)])


def specifier(members: Collection[str], known: Sequence[str]) -> str | None:
    """A pip specifier that admits exactly `members` among the `known` releases, oldest first.

    It is closed at both ends, because a release that does not exist yet was not tried either.
    """
    positions = [index for index, name in enumerate(known) if name in members]
    if not positions:
        return None
    inside = known[positions[0] : positions[-1] + 1]
    if len(inside) == 1:
        return f"=={inside[0]}"
    exclusions = []
    for minor, patches in groupby(inside, minor_of):
        names = list(patches)
        excluded = [name for name in names if name not in members]
        exclusions += [f"{minor}.*"] if excluded == names else excluded
    return ",".join([f">={inside[0]}", *(f"!={each}" for each in exclusions), f"<={inside[-1]}"])
