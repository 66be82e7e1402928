"""What `revive` reads of a repository before it runs anything."""

import json
from pathlib import Path, PurePosixPath

import pytest
from trials import write

from canitorch.cells.envs.builder.dates import AsOf
from canitorch.source.requirements.readme_files import read_readme
from canitorch.trial.revival.evidence import OF_ITS_TIME, gather
from canitorch.trial.revival.modules import read_module
from canitorch.trial.revival.repository import read_repository
from canitorch.trial.revival.steps import module_steps

pytestmark = pytest.mark.usefixtures("in_empty_folder")


def wanted(files):
    write({"main.py": "import torch"} | files)
    repository = read_repository(Path())
    found = gather(repository).wanted(repository.main_code, with_tests=False)
    return sorted(each for each in found.values() if each not in OF_ITS_TIME)


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("- PyTorch 1.4", ["torch==1.4.*"]),
        ("PyTorch\N{NO-BREAK SPACE}1.4", ["torch==1.4.*"]),
        (
            "Needs **Python** 3.6.9+ and [PyTorch](https://pytorch.org) >= 1.1.0.",
            ["python>=3.6", "torch>=1.1.0"],
        ),
        ("| pytorch | v1.7.1+cu110 |", ["torch==1.7.1"]),
        (
            "Python3.7, torch (1.2 or later), numpy=1.17.2",
            ["python==3.7.*", "torch>=1.2", "numpy==1.17.2"],
        ),
        ("`pip install -U torch==1.5.1 -f https://example.org timm`", ["torch==1.5.1", "timm"]),
        ("ResNet 76.1, see libtorch 1.4 or my-pytorch 0.3", []),
    ],
)
def test_a_readme_s_versions(line, named):
    assert [each.text for each in read_readme(Path("README.md"), line).dependencies] == named


def test_only_a_known_or_declared_name_is_installed():
    code = "import torch, yaml, stranger, declared_one, from_conda"
    files = {
        "main.py": code,
        "README.md": "pip install declared-one unused\nconda install from_conda",
    }
    assert wanted(files) == ["declared-one", "pyyaml"]


def test_an_optional_or_own_module_is_not_installed():
    code = "import torch, datasets\ntry:\n  import wandb\nexcept ImportError:\n  pass"
    assert wanted(
        {
            "main.py": code,
            "datasets/a.py": "",
            "models/__init__.py": "",
            "models/timm.py": "import timm",
        }
    ) == ["timm"]


def test_a_listing_of_a_whole_machine_only_gives_versions():
    listing = "".join(f"other{n}==1.0\n" for n in range(40)) + "scipy==1.4.1\n"
    assert wanted({"main.py": "import torch, scipy", "requirements.txt": listing}) == [
        "scipy==1.4.1"
    ]


def test_a_lock_narrows_what_the_project_asks_for():
    lock = (
        '[[package]]\nname = "six"\nversion = "1.15.0"\n[[package]]\nname = "rich"\nversion = "9.0"'
    )
    assert wanted({"pyproject.toml": '[project]\ndependencies = ["six>=1"]', "uv.lock": lock}) == [
        "six==1.15.0"
    ]


def test_a_notebook_is_code_where_there_is_no_other():
    cells = [{"cell_type": "code", "source": "%pip install -q einops==0.3.0\nimport torch, einops"}]
    assert wanted({"main.py": "", "a.ipynb": json.dumps({"cells": cells})}) == ["einops==0.3.0"]


@pytest.mark.parametrize(
    ("code", "minors"),
    [
        ("x.cuda(async=True)", [6]),
        ("(x := 1)", [8, 9, 10]),
        ("print 1", []),
        ("match x:\n case 1: pass", [10]),
    ],
)
def test_the_pythons_that_a_file_s_syntax_admits(code, minors):
    assert [
        each for each in range(6, 11) if each in read_module(PurePosixPath("a.py"), code).minors
    ] == minors


def test_scripts_are_asked_for_help_and_a_downloader_is_left_alone():
    parser = "import argparse, torch\nargparse.ArgumentParser().parse_args()"
    write({"train.py": parser, "net/layers.py": "import torch", "download.py": "import urllib"})
    steps = module_steps(read_repository(Path()))
    assert [(each.kind, each.name) for each in steps] == [
        ("help", "train.py"),
        ("import", "net/layers.py"),
    ]


def test_a_date_gives_way_by_steps_and_only_where_it_is_blamed():
    dated = AsOf("2020-01-01")
    assert not dated.give_way("there is no version of six==99")
    assert dated.give_way("hint: `attrs` was filtered by `exclude-newer` to only include")
    assert dated.options == [
        "--exclude-newer=2020-01-01",
        "--exclude-newer-package=attrs=2020-07-02",
    ]
