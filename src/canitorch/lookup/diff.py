"""Compares two releases or two stores."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from canitorch.catalog.reading import select_cases
from canitorch.census.checkpoints import Checkpoints
from canitorch.census.values import StoredValues
from canitorch.common.errors import BadInput, CouldNotRun
from canitorch.common.project import Project
from canitorch.lookup.checkpoints import Transfer, transfers, transfers_document
from canitorch.lookup.values.findings import finding_document, findings_between
from canitorch.matrix.loading import load_project_matrix
from canitorch.matrix.model import Device, device_of
from canitorch.matrix.selectors import select_release
from canitorch.matrix.spelling import names_a_release
from canitorch.results.diff import (
    HOST_KINDS,
    VerdictChange,
    arrivals,
    between_releases,
    between_tables,
    previous_release,
)
from canitorch.results.document import Json, setup_document, verdict_document
from canitorch.results.loading import load_table, open_store
from canitorch.results.store import Store
from canitorch.results.table import Table


@dataclass(frozen=True)
class Comparison:
    before: str  # a release, or a store's name
    after: str
    changes: list[VerdictChange]
    releases: Sequence[str]  # to fold ranges by
    device: Device | None = None  # set between releases
    values: Sequence[Json] = ()  # findings of the census of values
    checkpoints: Sequence[Transfer] = ()

    @property
    def is_without_gpu(self) -> bool:
        return any(each.kind in HOST_KINDS.values() for each in self.changes)

    @property
    def title(self) -> str:
        return f"From {self.before} to {self.after}" + (f" on {self.device}" if self.device else "")


def of_releases(table: Table, before: str, after: str, device: Device) -> Comparison:
    changes = between_releases(table, before, after, device)
    return Comparison(before, after, changes, table.known, device)


def of_stores(before: Table, after: Table, names: tuple[str, str]) -> list[Comparison]:
    """Each build that is new against the release before it, then each cell against itself."""
    news = [of_releases(after, *arrival) for arrival in arrivals(before, after)]
    return [*news, Comparison(*names, between_tables(before, after), after.known)]


def with_census(comparisons: Iterable[Comparison], project: Project) -> list[Comparison]:
    matrix, stores = load_project_matrix(project), open_store(project).layers
    values, checkpoints = StoredValues(matrix, stores), Checkpoints(matrix, stores)

    def completed(each: Comparison) -> Comparison:
        found = list(map(finding_document, findings_between(values, each.before, each.after)))
        files = transfers(checkpoints, each.before, each.after)
        return replace(each, values=found, checkpoints=files)

    return [completed(each) if each.device == "cpu" else each for each in comparisons]


def document(comparisons: Iterable[Comparison]) -> Json:
    return {
        "comparisons": [
            {
                "before": each.before,
                "after": each.after,
                "between": "releases" if each.device else "stores",
                "device": each.device,
                "changes": [_change_document(change) for change in each.changes],
                "values": list(each.values),
                "checkpoints": transfers_document(each.checkpoints),
            }
            for each in comparisons
        ]
    }


def _change_document(change: VerdictChange) -> Json:
    return {
        "kind": change.kind,
        "case": change.case.id,
        "check": change.check.name,
        "role": change.check.role,
        "torch": change.torch,
        "device": change.device,
        "before": verdict_document(change.before),
        "after": verdict_document(change.after),
    } | ({"setup": setup_document(change.setup)} if change.setup else {})


def compare(
    project: Project, sides: list[str], device: Device | None, patterns: list[str]
) -> list[Comparison]:
    """One store is compared with the project's, and one release with the release before it."""
    are_releases = set(map(names_a_release, sides))
    if len(are_releases) > 1:
        raise BadInput(
            f"'{sides[0]}' and '{sides[1]}' are a release and a store",
            "Give two releases or two folders. Write a folder named like a release as ./NAME.",
        )
    if are_releases == {True}:
        found = _releases(_narrowed(load_table(project), device, patterns), sides, device)
        return found if patterns else with_census(found, project)
    stores = [replace(project, results=_store_folder(each), results_beneath=()) for each in sides]
    before, after = (
        _narrowed(load_table(each), device, patterns) for each in [*stores, project][:2]
    )
    found = of_stores(before, after, (sides[0], sides[1] if sides[1:] else "the current results"))
    return found if patterns else with_census(found, [*stores, project][1])


def _releases(table: Table, sides: list[str], device: Device | None) -> list[Comparison]:
    *given, after = (
        each if each in table.other_builds else select_release(table.matrix, each) for each in sides
    )
    comparisons = []
    for each in [device] if device else table.matrix.devices:
        before = given[0] if given else previous_release(table, after, each)
        if before and table.has(before, each) and table.has(after, each):
            comparisons.append(of_releases(table, before, after, each))
    if not comparisons:
        other = given[0] if given else "an older release"
        raise CouldNotRun(
            f"{other} and {after} were not both measured on {device or 'any one device'}",
            "Measure them with `canitorch run --torch`.",
        )
    return comparisons


def _store_folder(text: str) -> Path:
    folder = Path(text)
    if not folder.is_dir():
        raise BadInput(f"'{text}' is no release and no folder", "Check the path.")
    if not Store(folder).files() and any(
        not each.name.startswith(".") for each in folder.iterdir()
    ):
        raise BadInput(f"{folder} holds no results", "Give a store, such as reports/results.")
    return folder


def _narrowed(table: Table, device: Device | None, patterns: list[str]) -> Table:
    cells = {
        name: cell
        for name, cell in table.stored.items()
        if device in (None, device_of(cell.device))
    }
    return Table(table.matrix, select_cases(table.cases, patterns), cells)
