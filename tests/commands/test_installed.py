"""The wheel, installed away from the checkout, as a stranger would have it."""

import json
import os
import subprocess
import sys
import zipfile

import pytest
from support import OLD, ROOT, snapshot

from canitorch.cells.envs.builder.installer import uv_environment


def uv(*arguments):
    command = [sys.executable, "-m", "uv", "--quiet", *arguments]
    subprocess.run(command, env=uv_environment(), cwd=os.sep, check=True)


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    uv("build", "--wheel", "--python", sys.executable, "--out-dir", folder, ROOT)
    uv("venv", "--python", sys.executable, folder / "venv")
    uv("pip", "install", "--python", folder / "venv", *folder.glob("*.whl"))
    return folder


@pytest.fixture
def canitorch(installed, tmp_path):
    def canitorch(*arguments, stdin=""):
        command = [installed / "venv/bin/canitorch", *arguments]
        done = subprocess.run(command, cwd=tmp_path, input=stdin, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout) if "--json" in arguments else done.stdout

    return canitorch


def test_the_wheel_is_small_and_brings_no_torch(installed):
    (wheel,) = installed.glob("*.whl")
    assert wheel.stat().st_size < 10e6
    assert not [name for name in zipfile.ZipFile(wheel).namelist() if name.endswith(".lock")]
    assert not list(installed.glob("venv/lib/*/site-packages/torch*"))


def test_answers_come_from_the_shipped_data(canitorch, tmp_path):
    error = "RuntimeError: The output tensor of lt must be a bool, but was Byte"
    assert canitorch("why", "--json", stdin=error)["matches"][0]["case"] == "comparison-into-byte"
    assert "2.0.0" not in canitorch("api", "torch.symeig", "--json")["releases"]
    (tmp_path / "old.py").write_text("import torch._six\n")
    assert canitorch("check", "old.py", "--json")["possible"][-1] == "1.13.1"
    assert "1.4.0\N{EN DASH}1.5.1" in canitorch("show", "comparison-into-byte")
    (tmp_path / "no results").mkdir()  # the census's pages take a minute, and have their own tests
    canitorch("report", "--out", "site", "--results", "no results")
    assert (tmp_path / "site/index.html").exists()


def test_cells_run_in_an_empty_folder_and_the_package_stays_as_it_is(
    canitorch, installed, tmp_path
):
    (shipped,) = installed.glob("venv/lib/*/site-packages/canitorch/shipped")
    before = snapshot(shipped)
    run = ["run", f"--torch={OLD}", "--case=reciprocal-long", "--no-report", "--json"]
    assert canitorch(*run, "--force")["ran"] == 3
    tried = canitorch("try", "-c", "import torch", f"--torch={OLD}", "--json")
    assert tried["works_on"] == f"=={OLD}"
    assert snapshot(shipped) == before
    assert not list(tmp_path.iterdir())


def test_the_manuals_python_example_runs_and_passes_mypy(installed, tmp_path):
    example = (
        (ROOT / "docs/reference/python.md").read_text().split("```python\n")[1].partition("```")[0]
    )
    (tmp_path / "ask.py").write_text(example + "wrong: int = answer.torch\n")
    python = installed / "venv/bin/python"
    printed = subprocess.check_output([python, "ask.py"], cwd=tmp_path, text=True)
    assert printed.startswith("torch-six-removed\n1.13.1\n")
    mypy = [sys.executable, "-m", "mypy", "--strict", f"--python-executable={python}", "ask.py"]
    errors = subprocess.run(mypy, cwd=tmp_path, capture_output=True, text=True).stdout.splitlines()
    assert len(errors) == 2 and 'variable has type "int"' in errors[0], errors
