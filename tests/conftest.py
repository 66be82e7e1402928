import gc
import os
import shutil

import pytest
from checking import check  # noqa: F401 (a fixture)
from support import ROOT

from canitorch.cells.backends.confinement import why_unavailable
from canitorch.core.matrix.loading import load_matrix
from canitorch.core.text import notices_printed

gc.set_threshold(100_000)  # or it walks the loaded census again and again
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # each command would compile the source again
if why_unavailable():  # the scripts of these tests are our own
    os.environ["CANITORCH_UNCONFINED"] = "1"


def pytest_addoption(parser):
    in_ci = bool(os.environ.get("CI"))
    parser.addoption("--slow", action="store_true", default=in_ci, help="Run the slow tier too.")


def pytest_collection_modifyitems(config, items):
    """A file or a test that is named runs whatever its tier."""
    if not config.getoption("slow") and not any(".py" in each for each in config.args):
        config.hook.pytest_deselected(items=[e for e in items if e.get_closest_marker("slow")])
        items[:] = [each for each in items if not each.get_closest_marker("slow")]


@pytest.fixture(autouse=True)
def private_user_store(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("user-data")))


@pytest.fixture(autouse=True)
def notices_as_the_command_gives_them():
    with notices_printed():
        yield


@pytest.fixture
def project(tmp_path):
    """A project with the real matrix, no case and no result."""
    folder = tmp_path / "a project"
    (folder / "cases").mkdir(parents=True)
    shutil.copy(ROOT / "matrix.yaml", folder)
    return folder


@pytest.fixture(scope="session")
def matrix():
    return load_matrix(ROOT / "matrix.yaml")


@pytest.fixture
def in_empty_folder(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
