"""The form in which a subject gives its data. A history is [[first column, value], ...]."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any, Generic, TypeVar

from canitorch.core.grouping import Numbered
from canitorch.core.published import Json

Item = TypeVar("Item")
Parts = Iterator[tuple[str, Json]]  # each becomes a file under data/, but for this one:
FOR_PAGES = "for the templates"


class Histories(Numbered[Any], Generic[Item]):
    def __init__(self, value_of: Callable[[Item], Hashable]) -> None:
        super().__init__()
        self._value_of = value_of

    def history(self, items: Sequence[Item]) -> list[tuple[int, int]]:
        history: list[tuple[int, int]] = []
        for position, item in enumerate(items):
            if not position or item is not items[position - 1]:
                number = self.number(self._value_of(item))
                if not history or history[-1][1] != number:
                    history.append((position, number))
        return history
