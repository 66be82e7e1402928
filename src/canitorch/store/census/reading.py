"""Reads one table of the census out of several stores."""

import re
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Generic

from packaging.version import Version

from canitorch.core.grouping import grouped
from canitorch.core.matrix.model import Matrix
from canitorch.core.releases import ReleaseSet
from canitorch.store.census.model import CensusTable, Column, Value
from canitorch.store.census.sheets import Sheet, column_order, open_sheets

EXACT = re.compile(r"[\w-]+==\d+(\.\d+)*$")


class TableReader(Generic[Value]):
    """One table in several stores, with one column for each build."""

    def __init__(self, table: CensusTable[Value], stores: Sequence[Path], matrix: Matrix) -> None:
        self._table = table
        self._stores, self._matrix = stores, matrix
        self.row, self.entries, self.turns = (
            cache(self._row),
            cache(self.read_entries),
            cache(self._turns),
        )

    @cached_property
    def _sheets(self) -> list[Sheet[Value]]:
        return open_sheets(self._table, self._stores)

    @cached_property
    def shown(self) -> dict[str, tuple[Sheet[Value], int]]:
        """By build, oldest first: the matrix's own set-up, and else the nearest to it."""
        places = [(sheet, index) for sheet in self._sheets for index in range(len(sheet.columns))]
        places.sort(key=lambda each: self._closeness(each[0].columns[each[1]]))
        best = {sheet.columns[index].torch: (sheet, index) for sheet, index in places}
        ordered = sorted(best.values(), key=lambda each: column_order(each[0].columns[each[1]]))
        return {sheet.columns[index].torch: (sheet, index) for sheet, index in ordered}

    @cached_property
    def columns(self) -> dict[str, Column]:
        """Those of `shown`."""
        return {torch: sheet.columns[at] for torch, (sheet, at) in self.shown.items()}

    @cached_property
    def releases(self) -> ReleaseSet:
        return self._matrix.known & self.shown

    def is_current(self, torch: str) -> bool:
        return torch in self.columns and self.columns[torch].method >= self._table.method

    def find(self, containing: str = "") -> list[str]:
        lines = [sheet.lines.items() for sheet in self._sheets]
        return sorted({key: None for each in lines for key, line in each if containing in line})

    def rows_as_text(self, is_wanted: Callable[[str], bool] | None) -> list[tuple[str, str]]:
        """Unparsed, from every store. `is_wanted` gets the first word of a key."""
        found = grouped(row for sheet in self._sheets for row in sheet.lines_about(is_wanted))
        return [(key, "".join(lines)) for key, lines in found.items()]

    def keys_by_row(self) -> list[list[str]]:
        """In groups whose rows are the same."""
        rows = ((text.replace(f'["{key}"', ""), key) for key, text in self.rows_as_text(None))
        return list(grouped(rows).values())

    def read_entries(self, key: str) -> list[Value | None]:
        """In the order of `shown`. `entries` remembers it, in a fifth of the memory of `row`."""
        rows = {sheet: sheet.row(key) for sheet in self._sheets}
        return [rows[sheet][at] for sheet, at in self.shown.values()]

    def _row(self, key: str) -> dict[str, Value | None]:
        return dict(zip(self.shown, self.read_entries(key), strict=True))

    def in_every_setup(self, key: str) -> list[tuple[Column, Value]]:
        """The row in all columns, and not only in the one shown for each build."""
        found = {
            column.key: (column, entry)
            for sheet in self._sheets
            for column, entry in zip(sheet.columns, sheet.row(key), strict=True)
            if entry is not None
        }
        return list(found.values())

    def _turns(self, key: str) -> list[int]:
        """The positions in `shown` at which a row changes, and its end."""
        row = self.entries(key)
        return [*(at for at in range(1, len(row)) if row[at] is not row[at - 1]), len(row)]

    def _closeness(self, column: Column) -> tuple[bool, bool, int, list[Version]]:
        """Of two columns with companions, that of their newer versions."""
        pinned = [Version(pin.partition("==")[2]) for pin in column.setup.pins if EXACT.match(pin)]
        return *column.setup.likeness(self._matrix, column.torch), column.method, pinned
