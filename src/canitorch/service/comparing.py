"""Finds what the two sides of a diff name: two stores, or two releases of one."""

import re
from dataclasses import replace
from pathlib import Path

from canitorch.catalog.reading import select_cases
from canitorch.errors import BadInput, CouldNotRun
from canitorch.matrix.model import Device
from canitorch.matrix.selectors import select_release
from canitorch.project import Project
from canitorch.results.diff import previous_release
from canitorch.results.loading import load_table
from canitorch.results.store import Store
from canitorch.results.table import Table
from canitorch.service.news import Comparison, of_releases, of_stores

RELEASE_LIKE = re.compile(r"v?\d+(\.\d+)+[\w.+]*|latest")


def compare(
    project: Project, sides: list[str], device: Device | None, patterns: list[str]
) -> list[Comparison]:
    """One store is compared with the project's, and one release with the release before it."""
    are_releases = {bool(RELEASE_LIKE.fullmatch(side)) for side in sides}
    if len(are_releases) > 1:
        raise BadInput(
            f"'{sides[0]}' and '{sides[1]}' are a release and a store",
            "Give two releases or two folders. Write a folder named like a release as ./NAME.",
        )
    if are_releases == {True}:
        return _releases(_narrowed(load_table(project), device, patterns), sides, device)
    stores = [replace(project, results=_store_folder(each), results_beneath=()) for each in sides]
    before, after = (
        _narrowed(load_table(each), device, patterns) for each in [*stores, project][:2]
    )
    return of_stores(before, after, (sides[0], sides[1] if sides[1:] else "the current results"))


def _releases(table: Table, sides: list[str], device: Device | None) -> list[Comparison]:
    *given, after = (
        each if each in table.other_builds else select_release(table.matrix, each) for each in sides
    )
    comparisons = []
    for each in [device] if device else table.matrix.devices:
        before = given[0] if given else previous_release(table, after, each)
        if before and {f"{before}-{each}", f"{after}-{each}"} <= table.cells.keys():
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
    cells = {name: cell for name, cell in table.cells.items() if device in (None, cell.device)}
    return Table(table.matrix, select_cases(table.cases, patterns), cells)
