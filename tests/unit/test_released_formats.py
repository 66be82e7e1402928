"""What users stored with a released version opens whole. Never edit tests/data/released."""

import pytest
from support import ROOT

from canitorch.project import Project
from canitorch.results.encoding import encode
from canitorch.results.loading import load_table
from canitorch.results.status import Status

RELEASED = sorted((ROOT / "tests/data/released").iterdir())


@pytest.mark.parametrize("folder", RELEASED, ids=lambda folder: folder.name)
def test_a_released_project_opens_whole(folder):
    table = load_table(Project(folder, folder / "results", (), folder / "site"))
    assert table.cells
    for cell in table.cells.values():
        assert encode(cell) == (folder / f"results/{cell.id}.json").read_bytes()
        for case in table.cases:
            for check in case.checks:
                status = table.result(case, check, cell.torch, cell.device).verdict.status
                assert (status is Status.NOT_RUN) == bool(check.reason_not_to_run(cell.device))
