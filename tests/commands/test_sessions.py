import json
import subprocess
import sys

import pytest
from support import OLD, shown, write_case

from canitorch.cells.envs.gpus import local_gpus


@pytest.fixture
def nox(project):
    (project / "noxfile.py").write_text("from canitorch import sessions\nsessions.register()\n")

    def nox(*arguments):
        command = [sys.executable, "-m", "nox", *arguments]
        return subprocess.run(command, cwd=project, capture_output=True, text=True)

    return nox


def test_cells_are_selected_by_tag(nox, matrix):
    def names(*arguments):
        return [each["session"] for each in json.loads(nox("--list", "--json", *arguments).stdout)]

    quick = ["1.1.0", "1.3.1", "1.5.1", "1.7.1", matrix.names[-1]]
    assert names("--tags", "quick-cpu") == [f"{name}-cpu" for name in quick]
    assert names("--tags", f"docker-{OLD}") == [f"docker-{OLD}-cpu", f"docker-{OLD}-cuda"]
    assert names() == ["table"]


@pytest.mark.skipif(bool(local_gpus()), reason="this machine has a GPU")
def test_a_session_always_measures_afresh(nox, project):
    write_case(project, "bug", "def test_a(): pass")
    for _ in range(2):
        done = nox("--tags", OLD)
        assert done.returncode == 0, done.stderr
        assert "Ran 1 check, reused 0." in done.stdout
    assert "not-run: no GPU" in done.stderr
    assert shown(project)["test_a", f"{OLD}-cpu"]["status"] == "ok"


def test_a_mistake_in_the_matrix_is_one_line(nox, project):
    (project / "matrix.yaml").write_text("relases: []\n")
    done = nox()
    assert done.returncode == 2
    assert done.stderr == "error: matrix.yaml:1: unknown key 'relases'. Did you mean 'releases'?\n"
