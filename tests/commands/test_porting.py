"""A port from its first patch to its proof: `check --fix`, and `try --against`, with real torch."""

import subprocess
from pathlib import Path

import pytest
from support import MIDDLE, NEW, OLD, canitorch, environment_python, snapshot
from trials import commit, write

from canitorch.answers.check.removals import BACK_IN_NUMPY_2, NUMPY_2, NUMPY_ALIASES

pytestmark = pytest.mark.usefixtures("in_empty_folder")
MODEL = """
    import torch
    from torch._six import string_classes

    def compute(a):
        values, _ = torch.symeig(a, eigenvectors=True)
        rows = torch.arange(-3, 3) / 2
        return [round(each, 3) for each in values.tolist()], rows.tolist()
"""
MAIN = "import torch, model\nprint(model.compute(torch.tensor([[2.0, 1.0], [-5.0, 3.0]])))"
TEST = "import torch, model\ndef test_rows(): assert model.compute(torch.eye(2))[1][0] == -1"


def compared(*arguments, torch=f"{OLD},{NEW}", expect=0):
    options = ["--against", "HEAD", "--torch", torch, "--json"]
    return canitorch("try", *options, *arguments, cwd="repo", expect=expect).json


def test_a_port_computes_the_same_and_the_diff_is_that_port():
    commit({"model.py": MODEL, "main.py": MAIN, "test_it.py": TEST}, "2020-07-01")
    move = ["check", ".", "--from", OLD, "--to", NEW]
    before = snapshot(Path("repo"))
    patch = canitorch(*move, "--diff", cwd="repo", expect=1).stdout
    assert snapshot(Path("repo")) == before
    answer = canitorch(*move, "--fix", "--json", cwd="repo").json
    assert (
        [each["line"] for each in sorted(answer["fixed"], key=lambda e: e["line"])],
        answer["left"],
    ) == ([2, 5, 6], [])
    subprocess.run(
        ["git", "apply", "--reverse", "--check"], input=patch.encode(), cwd="repo", check=True
    )
    ported = snapshot(Path("repo"))
    assert compared("main.py")["is_same"]
    tests = compared("--pytest", "test_it.py")
    assert [each["status"] for each in tests["tests"][0]["results"]] == ["ok", "ok"]
    assert tests["works_on"] is None
    assert snapshot(Path("repo")) == ported


@pytest.mark.slow
def test_a_wrong_port_is_named_though_the_calls_before_it_have_moved():
    commit({"model.py": MODEL}, "2020-07-01")
    wrong = MODEL.replace("from torch._six import string_classes", "torch.ones(1) + 1")
    wrong = wrong.replace("symeig(a, eigenvectors=True)", "linalg.eigh(a)").replace(" / 2", " // 2")
    write({"repo/model.py": wrong, "repo/main.py": MAIN})  # the earlier code has no such script
    found = compared("main.py", "--explain", expect=1)
    assert [(each["file"], each["line"]) for each in found["explanations"]] == [
        ("model.py", 5),
        ("model.py", 6),
    ]


@pytest.mark.slow
def test_seeded_streams_are_told_apart_and_raw_data_does_not_stop_the_tracer():
    code = """
        import numpy, torch
        for each in range(30000):
            numpy.all(numpy.ones(3) - each == 0)
        torch.manual_seed(0)
        print(list(torch.utils.data.RandomSampler(range(9))))
    """
    commit(
        {"main.py": code.replace("numpy, torch", "numpy, torch, torch.utils.data")}, "2020-07-01"
    )
    found = compared("main.py", torch=f"{OLD},{MIDDLE}", expect=1)
    assert (found["is_same"], found["only_streams_differ"]) == (False, True)
    assert compared("main.py", "--same-draws", torch=f"{OLD},{MIDDLE}")["is_same"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--against", "nowhere"], "no revision"),
        (["--against", "HEAD", "--torch", OLD], "two releases"),
    ],
)
def test_what_cannot_be_compared_is_refused(options, words):
    commit({"main.py": "import torch"}, "2020-07-01")
    assert words in canitorch("try", "main.py", *options, cwd="repo", expect=2).stderr


def test_what_python_numpy_and_a_library_lack_on_the_target():
    code = """
        import collections, torch, torchtext, numpy as np
        x = np.float(1), collections.Mapping, np.float32
        try:
            import imp
        except ImportError:
            pass
    """
    write({"a.py": code})
    found = canitorch("check", "a.py", "--to", NEW, "--json", cwd=".").json
    gone = {each["name"]: (each["since"], each["command"]) for each in found["removed"]}
    assert gone == {
        "numpy.float": ("1.24", "ruff check --select NPY001 --fix"),
        "collections.Mapping": ("3.10", None),
    }
    assert [each["only_working"][-1] for each in found["libraries"]] == ["0.6.0"]


def test_the_names_that_numpy_removed():
    names = f"{NUMPY_ALIASES} {NUMPY_2}".split()
    code = f"import numpy; print(*(each for each in {names} if hasattr(numpy, each)))"

    def present(torch):
        return subprocess.check_output([environment_python(torch), "-c", code], text=True).split()

    assert (present(OLD), present(NEW)) == (names, list(BACK_IN_NUMPY_2))
