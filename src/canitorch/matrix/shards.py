"""Splits a selection between machines."""

import re
from collections.abc import Sequence

from canitorch.errors import BadInput
from canitorch.matrix.model import Cell


def shard(cells: Sequence[Cell], index: int, count: int) -> list[Cell]:
    """Shard `index` of `count`, from 1. Each device's cells are dealt in turn, so all get a mix."""
    dealt = set(sorted(cells, key=lambda cell: cell.device)[index - 1 :: count])
    return [cell for cell in cells if cell in dealt]


def parse_shard(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"\s*(\d{1,9})\s*/\s*(\d{1,9})\s*", text)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise BadInput(f"--shard {text} names no shard", "Write I/N with I from 1 to N, like 2/8.")
    return int(found[1]), int(found[2])
