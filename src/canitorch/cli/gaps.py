"""Says which cells were not run, and why."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from canitorch.cli.output import note
from canitorch.errors import CouldNotRun
from canitorch.matrix.ranges import describe


def note_gaps(problems: Mapping[str, CouldNotRun], releases: Sequence[str]) -> None:
    """`problems` is by cell id."""
    grouped = defaultdict(list)
    for cell, problem in problems.items():
        torch, _, device = cell.rpartition("-")
        grouped[device, str(problem)].append(torch)
    for (device, reason), members in grouped.items():
        note(f"not-run on {device}, {describe(members, releases)}: {reason}")
