"""`revive` on small repositories of our own, with real torch and real packages."""

import os
import subprocess
from pathlib import Path

import pytest
from support import MIDDLE, OLD, canitorch, snapshot
from trials import commit, write

from canitorch.core.project import cache_folder

pytestmark = pytest.mark.usefixtures("in_empty_folder")
BOTH = f"{OLD},{MIDDLE}"
IN_TIME_OF_OLD, IN_TIME_OF_MIDDLE = "2020-07-01", "2020-12-01"


def revived(*arguments, expect=0):
    return canitorch(
        "revive", "repo", "--json", "--torch", BOTH, *arguments, cwd=".", expect=expect
    ).json


def test_it_takes_the_time_of_the_code_and_adds_what_was_not_declared():
    code = "import argparse, torch, attr\nargparse.ArgumentParser().parse_args()"
    commit(
        {"train.py": f"{code}\nopen('trained', 'w')", "requirements.txt": "six\n"}, IN_TIME_OF_OLD
    )
    commit({"README.md": "A later edit."}, "2024-01-01")
    before = snapshot(Path("repo"))
    found = revived()
    assert (found["status"], found["torch"], found["python"]) == ("runs", OLD, "3.7")
    assert (found["proof"], len(found["tried"])) == ("imports", 1)
    assert [found["packages"][each] for each in ("attrs", "six", "numpy")] == [
        "19.3.0",
        "1.15.0",
        "1.19.0",
    ]
    assert snapshot(Path("repo")) == before


def test_it_follows_why_to_another_torch_and_check_could_not_have_known():
    code = "import torch\nprint(getattr(torch, 'count' + '_nonzero')(torch.ones(2)))"
    commit({"count.py": code}, IN_TIME_OF_OLD)
    found = revived("--", "count.py")
    assert (found["status"], found["command"]) == ("runs", "python count.py")
    assert [(each["torch"], each["change"]) for each in found["tried"]] == [
        (OLD, None),
        (MIDDLE, f"torch {MIDDLE}"),
    ]
    assert revived("--attempts", "1", "--", "count.py", expect=1)["status"] == "fails"


def test_it_moves_a_package_back_until_that_has_the_name():
    commit({"main.py": "import torch\nfrom werkzeug import secure_filename"}, IN_TIME_OF_MIDDLE)
    found = revived()
    assert (found["status"], found["torch"]) == ("runs", MIDDLE)
    assert found["packages"]["werkzeug"] == "0.16.0"


def test_a_command_gets_its_folder_and_its_path():
    script = "import torch\nfrom model import net\nprint(open('data/x.txt').read())"
    commit({"model/net.py": "", "run/go.py": script, "run/data/x.txt": "x"}, IN_TIME_OF_OLD)
    found = revived("--", "python", "run/go.py")
    assert found["command"] == "cd run && PYTHONPATH=.. python go.py"


def test_its_tests_are_the_proof_and_those_that_need_more_leave_it_ready():
    tests = """
        import torch
        def test_sum(): assert torch.ones(2).sum() == 2
        def test_gpu(): torch.ones(2).cuda()
        def test_data(): open("data/train.csv")
    """
    commit({"tests/test_it.py": tests, "broken.py": "import torch; 1 / 0"}, IN_TIME_OF_OLD)
    found = revived(expect=3)
    assert (found["status"], found["proof"], found["steps"]["passed"]) == ("ready", "tests", 1)
    assert [each["explanation"] for each in found["failures"]] == [
        "a GPU",
        "the file data/train.csv",
    ]


@pytest.mark.parametrize(
    ("loop", "status", "expect"),
    [("torch.ones(99, 99).sum()", "started", 0), ("time.sleep(9)", "fails", 1)],
)
def test_at_the_time_limit_work_has_started_and_waiting_has_not(loop, status, expect):
    commit({"train.py": f"import time, torch\nwhile True: {loop}"}, IN_TIME_OF_OLD)
    assert revived("--timeout", "6", "--", "train.py", expect=expect)["status"] == status


def test_what_no_environment_mends_is_named():
    files = {
        "good.py": "import torch",
        "guessed.py": "import torch, lru",  # the index has such a package, of a stranger's
        "compiled.py": "import torch\nimport nms",
        "nms.pyx": "",
        "old.py": "import torch, cPickle",
        "typo.py": "import torch\nif True:",
        "requirements.txt": "six==1.15.77\n",
    }
    commit(files, IN_TIME_OF_OLD)
    found = revived(expect=1)
    assert {each["name"]: each["need"] for each in found["failures"]} == {
        "guessed.py": "package",
        "compiled.py": "compiler",
        "old.py": "python-2",
        "typo.py": "repair",
    }
    assert (found["status"], len(found["tried"])) == ("partly", 1)
    assert "lru" not in found["packages"]
    assert found["remarks"] == ["six==1.15.77 is not on the index, so 1.16.0 stands in."]


def test_a_pin_that_a_bot_raised_is_set_aside_and_a_backport_hides_nothing():
    commit({"main.py": "import torch, six, dataclasses, enum; enum.IntFlag"}, IN_TIME_OF_OLD)
    commit({"requirements.txt": f"torch=={MIDDLE}\nsix==1.16.0\nenum34\n"}, "2022-01-01")
    found = revived()
    assert (found["torch"], found["packages"]["six"]) == (MIDDLE, "1.15.0")
    assert found["remarks"] == ["six==1.16.0 is newer than the code, so it is set aside."]


def test_a_link_reaches_no_more_than_the_cell_may(tmp_path):
    write({"home/.ssh/key": "secret", "data/x.txt": "x"})
    commit(
        {"main.py": "import torch\nopen('data/x.txt')\nraise SystemExit(open('key').read())"},
        IN_TIME_OF_OLD,
    )
    Path("repo/key").symlink_to(Path("home/.ssh/key").resolve())
    Path("repo/data").symlink_to(Path("data").resolve())
    if "CANITORCH_UNCONFINED" in os.environ:
        pytest.skip("this machine cannot confine")
    home = {"HOME": Path("home").resolve(), "CANITORCH_CACHE": cache_folder()}
    done = canitorch("revive", "repo", "--torch", OLD, "--json", cwd=".", expect=3, env=home)
    assert "secret" not in done.stdout + done.stderr
    assert [each["need"] for each in done.json["failures"]] == ["permission"]


@pytest.mark.slow
def test_what_it_leaves_works_without_the_cache():
    commit(
        {"main.py": "import torch, six; print(torch.__version__, six.__version__)"}, IN_TIME_OF_OLD
    )
    found = revived("--venv", "kept", "--out", "out", "--gpu", "RTX 4090", "--", "main.py")
    assert found["gpu"].startswith(f"torch {OLD} cannot run on")
    assert f"canitorch check repo --from {OLD} --to " in found["gpu"]
    python = Path("kept/bin/python")
    assert python.resolve().is_relative_to(Path("kept").resolve())
    assert subprocess.check_output([python, "repo/main.py"], text=True) == f"{OLD} 1.15.0\n"
    frozen = subprocess.check_output([python, "-m", "pip", "freeze", "--all"], text=True)
    written = Path("out/requirements.txt").read_text().splitlines()[1:]
    assert set(written) <= set(frozen.lower().replace("_", "-").split())
    assert 'CMD ["python", "main.py"]' in Path("out/Dockerfile").read_text()


@pytest.mark.parametrize(
    ("files", "options", "expect", "words"),
    [
        ({"a.py": "print(1)"}, [], 2, "imports torch"),
        ({"a.py": "import torch\nprint 1"}, [], 3, "written for Python 2"),
        ({"a.py": "import torch", "requirements.txt": ""}, ["--out", "repo"], 2, "would overwrite"),
        ({"a.py": "import torch"}, ["--venv", "repo"], 2, "is there already"),
    ],
)
def test_it_stops_at_once(files, options, expect, words):
    write({f"repo/{name}": text for name, text in files.items()})
    done = canitorch("revive", "repo", *options, cwd=".", expect=expect)
    assert words in " ".join((done.stdout + done.stderr).split())


def test_a_folder_past_the_limit_is_refused_unread():
    write({"repo/a.py": "import torch"})
    with open("repo/data.bin", "wb") as file:
        file.truncate(2 * 10**9)
    assert "1.0 GB" in canitorch("revive", "repo", cwd=".", expect=2).stderr
