"""Opens a project's matrix, cases and store: whole, or through an index for one question."""

import hashlib
import io
import json
import os
import zipfile
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from canitorch.catalog.model import Case, ListedCase
from canitorch.catalog.reading import case_files, load_cases, read_case
from canitorch.common.errors import CouldNotRun
from canitorch.common.files import write_atomically
from canitorch.common.project import PACKAGE, SHIPPED, Project, cache_folder
from canitorch.matrix.loading import load_project_matrix
from canitorch.results.model import CellResults, Measurement, Record
from canitorch.results.store import Store
from canitorch.results.table import Table

Parts = Callable[[str], Any]

KEPT_INDEXES = 16  # of each kind
INDEX_SUFFIX = ".canitorch-index"
_RECORDS = TypeAdapter(list[tuple[int, int, str, tuple[Record, ...]]])  # cell, set-up and check


def open_store(project: Project) -> Store:
    return Store(project.results, project.results_beneath)


def load_table(project: Project) -> Table:
    """A team's case takes the place of a shipped one of its name."""
    cases = {case.id: case for folder in _case_folders(project) for case in load_cases(folder)}
    return Table(load_project_matrix(project), list(cases.values()), open_store(project).read())


def _case_folders(project: Project) -> list[Path]:
    return [SHIPPED / "cases", project.cases] if project.on_shipped else [project.cases]


class Index:
    """What is derived from a whole table, cached under a digest of all that it came from."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.matrix = load_project_matrix(project)
        self._digest = self._digest_of_files()
        self._parts = self.derived("cases", _by_case)
        self.cases = [ListedCase(*each) for each in self._parts("listing")]

    def table(self, ids: Collection[str]) -> Table:
        """Of these cases alone."""
        listed = [each for each in self.cases if each.id in ids]
        cells = [
            cell.model_copy(update={"measurements": tuple(map(_emptied, cell.measurements))})
            for cell in self._cells
        ]
        for case in listed:
            for cell, setup, key, records in _RECORDS.validate_python(
                self._parts(f"case/{case.id}")
            ):
                cells[cell].measurements[setup].checks[key] = records
        cases = [read_case(Path(each.path), each.topic) for each in listed]
        return Table(self.matrix, cases, {cell.key: cell for cell in cells})

    def derived(self, name: str, derive: Callable[[Table], Mapping[str, Any]]) -> Parts:
        """Gives each part of what `derive` returns, as JSON, and reads only those asked for."""
        path = index_path(f"{self._digest}-{name}")
        try:
            archive = open_index(path)
        except (OSError, zipfile.BadZipFile):
            with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as draft:
                for part, value in derive(self._whole).items():
                    draft.writestr(part, json.dumps(value, default=vars))
            if self._digest_of_files() == self._digest:  # or a file changed while it was read
                keep_index(path, content.getvalue())
            archive = zipfile.ZipFile(content)
        return lambda part: json.loads(archive.read(part))

    @cached_property
    def _cells(self) -> list[CellResults]:
        return [CellResults.model_validate(each) for each in self._parts("cells")]

    @cached_property
    def _whole(self) -> Table:
        return load_table(self.project)

    def _digest_of_files(self) -> str:
        cases = [path for each in _case_folders(self.project) for path, _ in case_files(each)]
        digest = hashlib.sha256(repr(self.matrix).encode())
        for path in [*cases, *open_store(self.project).files(), *sorted(PACKAGE.rglob("*.py"))]:
            with suppress(OSError), open(path, "rb") as stream:  # loading it names the cause
                digest.update(os.fsencode(path) + hashlib.file_digest(stream, "sha256").digest())
        return digest.hexdigest()[:32]


def _emptied(measurement: Measurement) -> Measurement:
    return measurement.model_copy(update={"checks": {}})


def _by_case(table: Table) -> dict[str, Any]:
    records, cells = defaultdict(list), []
    for at, cell in enumerate(table.stored.values()):
        setups = [{"setup": each.setup, "checks": {}} for each in cell.measurements]
        cells.append({**vars(cell), "measurements": setups})
        for setup, measurement in enumerate(cell.measurements):
            for key, stored in measurement.checks.items():
                records[key.partition("::")[0]].append((at, setup, key, stored))
    listing = list(map(_listed, table.cases))
    return {"listing": listing, "cells": cells} | {
        f"case/{c.id}": _RECORDS.dump_python(records[c.id], exclude_defaults=True)
        for c in table.cases
    }


def _listed(case: Case) -> ListedCase:
    apis = sorted({api for check in case.repros for api in check.apis})
    signatures = sorted({each for check in case.repros for each in check.signatures})
    return ListedCase(case.id, case.topic, str(case.path), apis, signatures)


def index_path(name: str) -> Path:
    return cache_folder() / "indexes" / f"{name}{INDEX_SUFFIX}"


def open_index(path: Path) -> zipfile.ZipFile:
    with suppress(OSError):
        os.utime(path)  # those in use are kept
    return zipfile.ZipFile(path)


def keep_index(path: Path, content: bytes) -> None:
    kind = path.name.partition("-")[2]
    with suppress(CouldNotRun, OSError):  # without a writable cache, a question is only slower
        write_atomically(path, content)
        newest_last = sorted(path.parent.glob(f"*-{kind}*"), key=os.path.getmtime)
        for each in newest_last[:-KEPT_INDEXES]:
            each.unlink()
