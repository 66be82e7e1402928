"""Opens a project's matrix, cases and store: whole, or through an index for one question."""

import json
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from canitorch.core.matrix.loading import load_project_matrix
from canitorch.core.project import SHIPPED, Project
from canitorch.store.folder import open_store
from canitorch.store.index_files import digest_of, kept_index
from canitorch.store.records import CellResults, Measurement
from canitorch.subjects.cases.model import Case, ListedCase
from canitorch.subjects.cases.reading import case_files, load_cases, read_case
from canitorch.subjects.cases.table import RECORDS, Table

Parts = Callable[[str], Any]


def load_table(project: Project, builds: Collection[str] | None = None) -> Table:
    """`builds` narrows the cells."""
    return Table(load_project_matrix(project), cases_of(project), open_store(project).read(builds))


def cases_of(project: Project) -> list[Case]:
    """A team's case takes the place of a shipped one of its name."""
    cases = {case.id: case for folder in _case_folders(project) for case in load_cases(folder)}
    return list(cases.values())


def _case_folders(project: Project) -> list[Path]:
    return [SHIPPED / "cases", project.cases] if project.on_shipped else [project.cases]


class Index:
    """What is derived from a whole table, cached under a digest of all that it came from."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.matrix = load_project_matrix(project)
        self.digest = self._digest_now()

    @cached_property
    def cases(self) -> list[ListedCase]:
        return [ListedCase(*each) for each in self._parts("listing")]

    def table(self, ids: Collection[str]) -> Table:
        """Of these cases alone."""
        listed = [each for each in self.cases if each.id in ids]
        cells = [
            cell.model_copy(update={"measurements": tuple(map(_emptied, cell.measurements))})
            for cell in self._cells
        ]
        for case in listed:
            for cell, setup, key, records in RECORDS.validate_python(
                self._parts(f"case/{case.id}")
            ):
                cells[cell].measurements[setup].checks[key] = records
        cases = [read_case(Path(each.path), each.topic) for each in listed]
        return Table(self.matrix, cases, {cell.key: cell for cell in cells})

    def derived(self, name: str, derive: Callable[[Table], Mapping[str, Any]]) -> Parts:
        """Gives each part of what `derive` returns, as JSON, and reads only those asked for."""

        def parts() -> Iterator[tuple[str, str]]:
            for part, value in derive(self.whole).items():
                yield part, json.dumps(value, default=vars)

        # A file may change while it is read.
        archive = kept_index(self.digest, name, parts, lambda: self._digest_now() == self.digest)
        return lambda part: json.loads(archive.read(part))

    @cached_property
    def _parts(self) -> Parts:
        return self.derived("cases", _by_case)

    @cached_property
    def _cells(self) -> list[CellResults]:
        return [CellResults.model_validate(each) for each in self._parts("cells")]

    @cached_property
    def whole(self) -> Table:
        return load_table(self.project)

    def _digest_now(self) -> str:
        cases = [path for each in _case_folders(self.project) for path, _ in case_files(each)]
        return digest_of(repr(self.matrix), [*cases, *open_store(self.project).files()])


def _emptied(measurement: Measurement) -> Measurement:
    return measurement.model_copy(update={"checks": {}})


def _by_case(table: Table) -> dict[str, Any]:
    records = table.records_by_case()
    cells = [
        {**vars(cell), "measurements": list(map(_emptied, cell.measurements))}
        for cell in table.stored.values()
    ]
    listing = list(map(_listed, table.cases))
    return {"listing": listing, "cells": cells} | {
        f"case/{c.id}": RECORDS.dump_python(records.get(c.id, []), exclude_defaults=True)
        for c in table.cases
    }


def _listed(case: Case) -> ListedCase:
    apis = sorted({api for check in case.repros for api in check.apis})
    signatures = sorted({each for check in case.repros for each in check.signatures})
    return ListedCase(case.id, case.topic, str(case.path), apis, signatures)
