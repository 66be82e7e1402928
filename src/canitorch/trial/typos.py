"""Tells a mistake in a script from syntax that is only too new for some cells."""

import sys
from collections.abc import Sequence

from canitorch.matrix.model import Cell
from canitorch.probe.set_up_faults import TOO_NEW
from canitorch.trial.behaviour import Behaviour
from canitorch.trial.sources import Source, require_syntax


def refuse_typos(source: Source, cells: Sequence[Cell]) -> None:
    """Before running. Code that this Python rejects gets its chance only on a newer one."""
    if all(tuple(map(int, cell.python.split("."))) <= sys.version_info[:2] for cell in cells):
        require_syntax(source)


def refuse_unparsed(source: Source, behaviours: Sequence[Behaviour]) -> None:
    """After running: what no Python could parse is a mistake, and not too new."""
    too_new = any((each.message or "").startswith(TOO_NEW) for each in behaviours)
    if too_new and not any(each.ran for each in behaviours):
        require_syntax(source)
