"""Every error and warning that a case is known to give, and where."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from canitorch.matrix.model import Device
from canitorch.results.model import Observation, check_key
from canitorch.results.status import message_of
from canitorch.results.table import Table


@dataclass
class Sighting:
    """One wording of one case."""

    message: str
    is_warning: bool
    frames: set[str] = field(default_factory=set)  # the innermost, as file:function
    checks: set[str] = field(default_factory=set)
    measured: set[tuple[str, Device]] = field(default_factory=set)
    reported: set[tuple[str, Device]] = field(default_factory=set)


def sightings(table: Table) -> dict[str, list[Sighting]]:
    """By case id. A wrong value or a crash leaves no message that a user could paste."""
    found: dict[str, dict[str, Sighting]] = defaultdict(dict)

    def sighting(case: str, message: str, is_warning: bool) -> Sighting:
        if message not in found[case]:
            found[case][message] = Sighting(message, is_warning)
        return found[case][message]

    for key, cell, observation in _eventful_observations(table):
        case, _, check = key.partition("::")
        seen = [sighting(case, f"{w.category}: {w.message}", True) for w in observation.warnings]
        if observation.outcome == "raised" and observation.raised_by != "check":
            seen.append(sighting(case, message_of(observation), False))
            seen[-1].frames.update(observation.frames[-1:])
        for each in seen:
            each.checks.add(check)
            each.measured.add(cell)
    for each_case in table.cases:
        for report in each_case.meta.reported:
            if report.message and report.status in ("error", "warns"):
                claim = sighting(each_case.id, report.message, report.status == "warns")
                claim.checks.update(filter(None, [report.check]))
                claim.reported.update((torch, report.device) for torch in report.torch)
    return {case.id: [each for _, each in sorted(found[case.id].items())] for case in table.cases}


def _eventful_observations(table: Table) -> Iterator[tuple[str, tuple[str, Device], Observation]]:
    """Straight from the standing records: judging every cell would take most of a second."""
    codes = {check_key(c.id, check.name): check.code for c in table.cases for check in c.checks}
    return (
        (key, (cell.torch, cell.device), observation)
        for cell in table.cells.values()
        for measurement in cell.measurements
        for key, records in measurement.checks.items()
        for record in records
        if not record.until and record.code == codes.get(key)
        for observation in record.observations
        if observation.warnings or observation.outcome == "raised"
    )
