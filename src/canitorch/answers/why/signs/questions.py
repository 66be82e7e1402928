"""The site cannot work a sign's values out, so it gets the answer to each of some questions."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product

from canitorch.answers.fixes.installing import UserSetup
from canitorch.answers.why.signs.table import Slots, any_text
from canitorch.core.releases import fold


def every(**values: Iterable[str]) -> Iterator[Slots]:
    """Each combination. An empty value leaves its slot out."""
    for chosen in product(*values.values()):
        yield {slot: value for slot, value in zip(values, chosen, strict=True) if value}


def echoed(*slots: str) -> dict[str, list[str]]:
    """Each may be missing, or be whatever the paste has."""
    return {slot: ["", any_text(slot)] for slot in slots}


def any_python(setup: UserSetup) -> list[str]:
    return ["", *dict.fromkeys(python for each in setup.stacks for python in each.pythons())]


def by_torch(setup: UserSetup, **slots: Iterable[str]) -> Iterator[Slots]:
    return every(torch=["", *setup.census.installs.releases], **slots)


def where_it_turns(setup: UserSetup, rows: Sequence[Mapping[str, object]]) -> list[str]:
    """For a sign that goes `by_runs`: no release, and the first of each run with equal rows."""
    runs = fold(setup.census.installs.releases, lambda torch: [row.get(torch) for row in rows])
    return ["", *(run.releases[0] for run in runs)]
