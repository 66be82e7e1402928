"""The two ways in which a cell's results grow: by a run, and by a merge. Neither loses a record."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from canitorch.matrix.model import Device
from canitorch.results.model import (
    CellResults,
    Measurement,
    Observation,
    Provenance,
    Record,
    Setup,
)

MOMENT = "%Y-%m-%dT%H:%M:%SZ"
Records = dict[Setup, dict[str, list[Record]]]


@dataclass(frozen=True)
class Run:
    """What one cell observed on one occasion."""

    torch: str
    device: Device
    setup: Setup
    provenance: Provenance
    moment: str
    checks: Mapping[str, tuple[str, Sequence[Observation]]]  # key to code hash and repeats


def now() -> str:
    return datetime.now(UTC).strftime(MOMENT)


def with_run(stored: CellResults | None, run: Run) -> CellResults:
    """A changed observation supersedes the stored one. An unchanged one changes nothing."""
    label = hashlib.sha256(run.provenance.model_dump_json().encode()).hexdigest()[:8]
    provenance = {**(stored.provenance if stored else {}), label: run.provenance}
    records = _records_of([stored] if stored else [])
    for key, (code, repeats) in run.checks.items():
        distinct = {each.essence: each for each in reversed(repeats)}.values()
        observations = tuple(sorted(distinct, key=Observation.model_dump_json))
        seen = Record(code=code, since=run.moment, provenance=label, observations=observations)
        records[run.setup][key] = _after(seen, records[run.setup][key], provenance)
    return _assemble(run.torch, run.device, records, provenance)


def merged(cells: Sequence[CellResults]) -> CellResults:
    """Every record of each, in any order. Records that differ stand side by side."""
    records = _records_of(cells)
    for checks in records.values():
        for key, copies in checks.items():
            checks[key] = _without_copies(copies)
    labelled = sorted(
        (each for cell in cells for each in cell.provenance.items()), key=lambda each: repr(each)
    )
    return _assemble(cells[0].torch, cells[0].device, records, dict(labelled))


def _after(
    seen: Record, stored: list[Record], provenance: Mapping[str, Provenance]
) -> list[Record]:
    standing = [each for each in stored if not each.until and each.code == seen.code]
    # One repeat that happens to pass does not show that a flaky check has stopped being so.
    confirmed = [each for each in standing if seen.essence <= each.essence]
    machine = provenance[seen.provenance].machine
    # Only the machine behind one side of a disagreement can withdraw that side.
    elsewhere = [each for each in standing if provenance[each.provenance].machine != machine]
    kept = confirmed + (elsewhere if len(standing) > 1 else [])
    moment = max([seen.since, *(_a_second_after(each.since) for each in stored)])
    updated = [
        each if each.until or each in kept else each.model_copy(update={"until": moment})
        for each in stored
    ]
    return updated if confirmed else [*updated, seen.model_copy(update={"since": moment})]


def _a_second_after(moment: str) -> str:
    """Keeps a check's records in order, whatever the clocks say."""
    return (datetime.fromisoformat(moment) + timedelta(seconds=1)).strftime(MOMENT)


def _without_copies(records: Iterable[Record]) -> list[Record]:
    # Where one store has seen a record superseded and another has not yet, the first knows more.
    unique: dict[Record, Record] = {}
    for record in sorted(records, key=lambda each: (each.until is None, each.until or "")):
        unique.setdefault(record.model_copy(update={"until": None}), record)
    kept: dict[object, Record] = {}
    for record in sorted(unique.values(), key=_order):
        kept.setdefault(record if record.until else (record.code, record.essence), record)
    return list(kept.values())


def _order(record: Record) -> tuple[str, str]:
    return record.since, record.model_dump_json()


def _records_of(cells: Iterable[CellResults]) -> Records:
    records: Records = defaultdict(lambda: defaultdict(list))
    for cell in cells:
        for measurement in cell.measurements:
            for key, stored in measurement.checks.items():
                records[measurement.setup][key] += stored
    return records


def _assemble(
    torch: str, device: Device, records: Records, provenance: Mapping[str, Provenance]
) -> CellResults:
    measurements = tuple(
        Measurement(
            setup=setup,
            checks={key: tuple(sorted(each, key=_order)) for key, each in sorted(checks.items())},
        )
        for setup, checks in sorted(records.items(), key=lambda each: each[0].model_dump_json())
    )
    used = {
        record.provenance for m in measurements for each in m.checks.values() for record in each
    }
    return CellResults(
        format=1,
        torch=torch,
        device=device,
        provenance={label: provenance[label] for label in sorted(used)},
        measurements=measurements,
    )
