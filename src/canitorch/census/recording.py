"""The two ways in which a store's census grows: by a run, and by a merge."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Generic, Literal

from pydantic import Field, ValidationError

from canitorch.census.model import Column, Dotted, NameEntry, OperatorKey, OperatorResult
from canitorch.census.sheets import (
    NAMES,
    OPERATORS,
    Entry,
    Subject,
    column_order,
    encode,
    open_sheets,
)
from canitorch.errors import BadInput
from canitorch.files import write_atomically
from canitorch.matrix.model import Device, official_release
from canitorch.results.model import Provenance, Setup
from canitorch.results.store import Store
from canitorch.validation import Strict, first_problem

MAX_ENTRIES = 500_000


class CensusEvent(Strict):
    """The probe sends one, at its end, so that half a census never passes for a whole one."""

    event: Literal["census"]
    method: Annotated[int, Field(ge=1)]
    names: Annotated[dict[Dotted, NameEntry], Field(max_length=MAX_ENTRIES)]
    operators: Annotated[dict[OperatorKey, OperatorResult], Field(max_length=MAX_ENTRIES)]


@dataclass(frozen=True)
class Measured(Generic[Entry]):
    column: Column
    entries: dict[str, Entry]


def parse_census(events: Iterable[Mapping[str, Any]], origin: str) -> CensusEvent | None:
    """The census among a probe's events, which are not trusted. Raises BadInput."""
    found = next((event for event in events if event.get("event") == "census"), None)
    try:
        return None if found is None else CensusEvent.model_validate(found)
    except ValidationError as error:
        _, cause, _ = first_problem(error, CensusEvent)
        raise BadInput(f"the census of {origin} is malformed: {cause[:300]}") from error


def record_census(
    store: Store,
    torch: str,
    device: Device,
    setup: Setup,
    provenance: Provenance,
    events: Iterable[Mapping[str, Any]],
) -> bool:
    """Store what `census_job` sent. True if that was news; events without a census are none.

    `torch` is `Matrix.release_of(setup.build)`. Raises BadInput before anything is written.
    """
    census = parse_census(events, f"{torch}-{device}")
    if census is None:
        return False
    column = _column(torch, setup, provenance, census.method)
    with store.locked():
        files = _after_run(store, OPERATORS[device], Measured(column, census.operators))
        if census.names:
            files |= _after_run(store, NAMES, Measured(column, census.names))
        return _write(files)


def merge_census(sources: Sequence[Path], store: Store) -> bool:
    """Take in the census of whole stores, which may have none. True if that was news.

    All is validated before anything is written, and the order of the sources makes no difference.
    """
    names = _read(NAMES, sources)
    operators = [(subject, _read(subject, sources)) for subject in OPERATORS.values()]
    if not names and not any(incoming for _, incoming in operators):
        return False
    with store.locked():
        files = _after_merge(store, NAMES, names)
        for subject, incoming in operators:
            files |= _after_merge(store, subject, incoming)
        return _write(files)


def _column(torch: str, setup: Setup, provenance: Provenance, method: int) -> Column:
    if torch not in (setup.build, official_release(setup.build)):
        raise BadInput(f"the census of the build {setup.build} cannot stand for {torch}")
    try:
        return Column(torch=torch, setup=setup, provenance=provenance, method=method)
    except ValidationError as error:
        raise BadInput(f"'{torch}' is no version of torch") from error


def _after_run(store: Store, subject: Subject[Entry], new: Measured[Entry]) -> dict[Path, bytes]:
    own = _read(subject, [store.folder])
    stored = [*_read(subject, store.layers[:-1], new.column), *own]
    old = next((each for each in reversed(stored) if each.column.key == new.column.key), None)
    if old and old.column.method > new.column.method:
        return {}
    if old and old.column.method == new.column.method:
        new = Measured(new.column, new.entries | _kept_from_gaps(old.entries, new.entries))
        if new.entries == old.entries:
            return {}
    others = [each for each in own if each.column.key != new.column.key]
    return {subject.path(store.folder): _encoded(subject, [*others, new])}


def _kept_from_gaps(old: Mapping[str, Entry], new: Mapping[str, Entry]) -> dict[str, Entry]:
    """What was measured before where the new run could not look, with the members of a module."""
    gaps = {key for key, entry in new.items() if entry.is_gap and key in old}
    beneath = tuple(f"{key}." for key in gaps if not old[key].is_gap)
    return {
        key: entry
        for key, entry in old.items()
        if (key in gaps and not entry.is_gap) or (key not in new and key.startswith(beneath))
    }


def _after_merge(
    store: Store, subject: Subject[Entry], incoming: Sequence[Measured[Entry]]
) -> dict[Path, bytes]:
    if not incoming:
        return {}
    own = {each.column.key: each for each in _read(subject, [store.folder])}
    beneath = {each.column.key: each for each in _read(subject, store.layers[:-1])}
    news: dict[tuple[str, Setup], Measured[Entry]] = {}
    for each in incoming:
        key = each.column.key
        old = news.get(key) or own.get(key) or beneath.get(key)
        if (joined := _joined(old, each) if old else each) != old:
            news[key] = joined
    return {subject.path(store.folder): _encoded(subject, (own | news).values())} if news else {}


def _joined(one: Measured[Entry], other: Measured[Entry]) -> Measured[Entry]:
    """A later method stands alone. Otherwise each entry is the heavier: a gap is the lightest."""
    if one.column.method != other.column.method:
        return max(one, other, key=lambda each: each.column.method)
    entries = one.entries | other.entries
    for key, entry in one.entries.items():
        if entry != entries[key]:
            entries[key] = max(entry, entries[key], key=lambda e: (e.weight, e.model_dump_json()))
    return Measured(min(one.column, other.column, key=Column.model_dump_json), entries)


def _read(
    subject: Subject[Entry], stores: Sequence[Path], only: Column | None = None
) -> list[Measured[Entry]]:
    found: list[Measured[Entry]] = []
    for sheet in open_sheets(subject, stores):
        wanted = [at for at, each in enumerate(sheet.columns) if not only or each.key == only.key]
        rows = {key: sheet.row(key) for key in sheet.lines} if wanted else {}
        for at in wanted:
            entries = {key: entry for key, row in rows.items() if (entry := row[at]) is not None}
            found.append(Measured(sheet.columns[at], entries))
    return found


def _encoded(subject: Subject[Entry], measured: Iterable[Measured[Entry]]) -> bytes:
    ordered = sorted(measured, key=lambda each: column_order(each.column))
    tables = [each.entries for each in ordered]
    keys = sorted(set[str]().union(*tables))
    rows = ((key, [table.get(key) for table in tables]) for key in keys)
    return encode(subject, [each.column for each in ordered], rows)


def _write(files: Mapping[Path, bytes]) -> bool:
    for path, content in files.items():
        write_atomically(path, content)
    return bool(files)
