"""Runs a library with today's dependencies, and holds back those that break it, one by one."""

from collections.abc import Iterator, Sequence

from canitorch.cells.backends.protocol import Event
from canitorch.core.matrix.model import Cell
from canitorch.subjects.installs.stacks import Stack
from canitorch.subjects.libraries import resolving
from canitorch.subjects.libraries.model import RunWithNewest, hash_of, numpy_limits
from canitorch.subjects.libraries.reading import LibraryCensus
from canitorch.subjects.libraries.shelves import Pair, companions_of, exact, name_in

MOST_HELD = 3
NOT_IN_A_NEW_ENVIRONMENT = (
    "pkg_resources",
    "packaging",
)  # a cell has them, and old code forgets them
NO_SOLUTION = "the installer finds no solution"


def worth_trying(stored: LibraryCensus, cells: Sequence[Cell]) -> Iterator[Pair]:
    """The newest that ran on each release, and each version on the newest that it ran on."""

    def is_on_its_cell(pair: Pair) -> bool:
        return stored.python_for(pair.name, pair.version, pair.cell.torch) == pair.cell.python

    for name in stored.matrix.libraries:
        ran = [[Pair(c, name, v) for v in stored.installable(name, c.torch)] for c in cells]
        working = [[each for each in own if is_on_its_cell(each)] for own in ran]
        yield from (own[-1] for own in working if own)
        yield from {each.version: each for own in working for each in own}.values()


class Attempts:
    """Those at one pair. `entry` is the last of them."""

    def __init__(self, pair: Pair, stored: LibraryCensus, stack: Stack) -> None:
        self.pair, self._library = pair, stored.matrix.libraries[pair.name]
        dated = stored.resolved(pair.name, pair.version, pair.cell.python)
        ran_with = [*exact(("packaging",), pair.cell.python), *(dated.pins if dated else ())]
        self._dated = {name_in(each): each for each in ran_with}
        limits = numpy_limits(stored.released(pair.name, pair.version), pair.cell.python)
        companions = companions_of(self._library, stack, pair.cell.python) or ()
        self._wanted = [pair.pin, "numpy", *limits, *companions, *stack.limits]
        use = hash_of(self._library)
        self.entry = RunWithNewest(day=str(resolving.today()), works=False, use=use)
        self._blamed: Sequence[str] = ()

    def pins(self) -> list[str] | None:
        cell, self._blamed = self.pair.cell, ()
        pins = resolving.beside_torch([*self._wanted, *self.entry.held], cell.torch, cell.python)
        if not pins:
            self._update(message=self.entry.message or NO_SOLUTION)
        return pins

    def record(self, event: Event) -> RunWithNewest:
        self._blamed = event.get("blamed", ())
        message = self.entry.message or event.get("message", "")
        return self._update(works=event["status"] == "works", message=message)

    def hold_one_more(self) -> bool:
        """The package in which the failure arose goes back to the library's own date."""
        held = self.entry.held
        pins = (self._dated.get(name) for name in self._blamed)
        free = [each for each in pins if each and each not in (self.pair.pin, *held)]
        if not free or len(held) == MOST_HELD:
            return False
        self._update(held=(*held, free[0]))
        return True

    def _update(self, **news: object) -> RunWithNewest:
        self.entry = self.entry.model_copy(update=news)
        return self.entry
