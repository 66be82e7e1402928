import os
import shutil
import subprocess
import sys

import pytest
from founding import differences, founding_project
from support import (
    MIDDLE,
    NEW,
    OLD,
    ROOT,
    canitorch,
    environment_python,
    given,
    shown,
    snapshot,
    write_case,
)

from canitorch.cells.envs.gpus import local_gpus

without_gpu = pytest.mark.skipif(bool(local_gpus()), reason="this machine has a GPU")
CELL = f"{OLD}-cpu"

EVERY_STATUS = """
import ctypes, os, signal, subprocess, time, warnings

def test_changes_global_state():
    torch.set_default_dtype(torch.float64)

def test_segfault():
    ctypes.string_at(0)

def test_hang():
    subprocess.Popen(["sleep", "600"], start_new_session=True)
    time.sleep(600)

def test_state_is_fresh(tmp_path):
    assert torch.zeros(1).dtype == torch.float32 and tmp_path.is_dir()

def test_wrong():
    assert torch.ones(1).item() == 2

def test_assertion_inside_torch():
    torch.nn.MultiheadAttention(5, 2)

def test_warns():
    warnings.warn("see " + __file__)

def test_exits():
    os._exit(0)

@pytest.mark.skipif(True, reason="needs torch.future")
def test_absent():
    pass

def test_needs_gpu(device="cuda"):
    pass

def test_flaky():
    with open(os.environ["COIN"], "a") as coin:
        coin.write("x")
        assert coin.tell() % 2 == 0
"""


def run(project, *arguments, torch=OLD, **options):
    return canitorch("run", f"--torch={torch}", "--no-report", *arguments, cwd=project, **options)


def test_the_founding_answers_are_found_by_running(project):
    releases = [OLD, MIDDLE, NEW]
    done = canitorch("run", "--torch", ",".join(releases), cwd=founding_project(project))
    assert differences(shown(project), releases) == []
    assert f"wrong   {OLD}" in done.stdout
    assert f"Report: {project}/reports/site/index.html" in done.stdout
    assert "comparison-into-byte" in (project / "reports/site/index.html").read_text()


def test_a_long_catalogue_prints_the_founding_cases_and_the_news(project, tmp_path):
    founding_project(project)
    switch = tmp_path / "broken"
    for number in range(5):
        body = f"import os\ndef test_a(): assert {number} or not os.path.exists({str(switch)!r})"
        write_case(project, f"other_{number}", body)
    first = canitorch("run", f"--torch={OLD}", cwd=project).stdout
    assert f"checks on {OLD} cpu: was not-run" in first
    assert first.index("Ran ") < first.index("lt into Byte") < first.index("Report: ")
    assert "other-" not in first and "workaround" not in first
    switch.touch()
    second = run(project, "--force", expect=1)
    assert f"Changed silently\n  other-0::test_a on {OLD} cpu: ok to wrong" in second.stdout
    assert "unexpected in other-0::test_a" in second.stderr
    assert "other-1" not in second.stdout
    chosen = run(project, "--force", "--case=other-1").stdout
    assert "other-1" in chosen and "Nothing new" in chosen


@pytest.mark.parametrize("release", [OLD, NEW])
def test_each_mishap_touches_one_check_only(project, tmp_path, release):
    write_case(project, "all", EVERY_STATUS, timeout=3, signatures=["assert 1.0 == 2"])
    write_case(project, "broken_import", "import torch.nothing\ndef test_import(): pass")
    done = run(project, "--json", *given("COIN", tmp_path / "coin"), torch=release, expect=1)
    results = {
        check: each for (check, cell), each in shown(project).items() if cell == f"{release}-cpu"
    }
    assert {check: each["status"] for check, each in results.items()} == {
        "test_changes_global_state": "ok",
        "test_segfault": "crash",
        "test_hang": "timeout",
        "test_state_is_fresh": "ok",
        "test_wrong": "wrong",
        "test_assertion_inside_torch": "error",
        "test_warns": "warns",
        "test_exits": "error",
        "test_absent": "absent",
        "test_needs_gpu": "not-run",
        "test_flaky": "flaky",
        "test_import": "error",
    }
    assert results["test_segfault"]["message"] == "killed by SIGSEGV"
    assert results["test_segfault"]["unexpected"]
    assert "unexpected" not in results["test_wrong"]
    assert results["test_warns"]["message"] == "UserWarning: see .../test_all.py"
    assert results["test_import"]["message"].startswith("ModuleNotFoundError")
    assert results["test_absent"]["reason"] == "needs torch.future"
    assert done.json["ran"] == 11


def test_only_what_changed_is_rerun(project):
    def counts(*arguments, **options):
        document = run(project, "--json", *arguments, **options).json
        return document["ran"], document["reused"]

    write_case(project, "bug", "def test_a(): assert 0\ndef test_b(): pass")
    assert counts(expect=1) == (2, 0)
    before = snapshot(project / "reports")
    write_case(
        project, "bug", "def test_a(): assert 0\ndef test_b(): pass", signatures=["assert 0"]
    )
    assert counts(env={"CANITORCH_CACHE": project / "empty"}) == (0, 2)
    assert not (project / "empty/entries").exists()
    assert counts("--force") == (2, 0)
    assert snapshot(project / "reports") == before
    write_case(project, "bug", "def test_a(): assert 1\ndef test_b(): pass")
    assert counts() == (1, 1)


def test_a_failure_is_repeated_until_it_is_known(project, tmp_path):
    body = (
        "def test_a():\n    print('x', file=open(__import__('os').environ['LOG'], 'a'))\n    1 / 0"
    )
    write_case(project, "bug", body, signatures=["ZeroDivisionError"])
    log = tmp_path / "log"
    run(project, *given("LOG", log))
    assert log.read_text().count("x") == 3
    run(project, "--force", *given("LOG", log))
    assert log.read_text().count("x") == 4


def test_a_fault_of_the_setup_is_no_verdict(project):
    write_case(project, "package", "import no_such_package\ndef test_a(): pass")
    write_case(project, "syntax", "def test_b(): assert (n := 1)")
    gaps = run(project, "--json", "--device=cpu", expect=3).json["not_run"]
    assert [gap["reason"] for gap in gaps] == [
        "needs the package no_such_package",
        "syntax too new for Python 3.7",
    ]
    assert not list(project.glob("reports/results/*.json"))


def test_a_cell_that_cannot_be_built_does_not_stop_the_others(project):
    with (project / "matrix.yaml").open("a") as matrix:
        matrix.write('  - {torch: 1.5.9, python: "3.7", pins: numpy1}\n')
    write_case(project, "bug", "def test_a(): pass")
    done = run(project, "--json", "--device=cpu", torch=f"1.5.9,{OLD}", expect=3)
    assert done.json["ran"] == 1
    assert "has no torch 1.5.9 for Python 3.7" in done.stderr
    assert done.stderr.startswith("To download: about")


@without_gpu
def test_cells_that_this_machine_lacks(project):
    write_case(project, "bug", "def test_a(device='cpu'): pass")
    empty = {"CANITORCH_CACHE": project / "cache"}
    assert "no GPU" in run(project, "--device=cuda", torch="quick", env=empty, expect=3).stderr
    assert "--source pytorch" in run(project, torch="0.4.1", env=empty, expect=3).stderr
    gaps = run(project, "--json", torch="<1", env=empty).json["not_run"]
    assert {gap["cell"] for gap in gaps} == {"0.4.0-cpu", "0.4.0-cuda", "0.4.1-cpu", "0.4.1-cuda"}
    assert not (project / "cache/entries").exists()
    assert "no GPU" in shown(project)["test_a", f"{OLD}-cuda"]["reason"]


@without_gpu
def test_an_existing_environment_adds_a_measurement(project):
    write_case(
        project, "bug", "import os\ndef test_a(device='cpu'): assert 'MARK' not in os.environ"
    )
    run(project)
    python = environment_python(OLD)
    done = canitorch(
        "run", "--python", python, "--no-report", "--env=MARK=1", cwd=project, expect=1
    )
    assert f"not-run on cuda, {OLD}: no GPU" in done.stderr
    result = shown(project)["test_a", CELL]
    assert (result["status"], result["setup"]["source"]) == ("ok", "index")
    assert [(e["status"], e["setup"]["source"]) for e in result["disagreeing"]] == [
        ("wrong", "existing")
    ]


def test_an_environment_without_torch_is_broken_and_stores_nothing(project, tmp_path):
    write_case(project, "bug", "def test_a(): pass")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "bare"], check=True)
    done = canitorch("run", "--python", tmp_path / "bare", cwd=project, expect=3)
    assert "No module named 'torch'" in done.stderr
    assert not (project / "reports").exists()


def test_a_case_runs_alone_under_plain_pytest(tmp_path):
    shutil.copy(ROOT / "cases/dtypes/test_reciprocal_long.py", tmp_path)
    command = [environment_python(MIDDLE), "-m", "pytest", "-q"]
    done = subprocess.run(
        command, cwd=tmp_path, env={"PATH": os.defpath}, capture_output=True, text=True
    )
    assert "1 failed, 2 passed" in done.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--torch=1.55"], "'1.55' is no release"),
        (["--case=bgu"], "Did you mean 'bug'?"),
        (["--shard=3/2"], "names no shard"),
        (["--jobs=0"], "--jobs"),
        (["--device=gpu"], "'cpu', 'cuda'"),
        (["--python=/no/such"], "is no interpreter"),
        (["--budget=lots"], "is no size"),
        (["--results=matrix.yaml"], "is a file"),
    ],
)
def test_a_bad_option_changes_nothing(project, arguments, message):
    write_case(project, "bug", "def test_a(): pass")
    before = snapshot(project)
    done = canitorch("run", *arguments, cwd=project, expect=2)
    assert message in done.stderr
    assert "Traceback" not in done.stderr
    assert snapshot(project) == before


def test_no_control_character_reaches_the_terminal(project):
    write_case(project, "bug", r"def test_a(): raise ValueError('\x1b]0;t\x07[red]a\x9b\u202e')")
    done = run(project, expect=1)
    text = done.stdout + done.stderr + canitorch("show", "bug", cwd=project).stdout
    assert "[red]a" in text
    assert not set(text) & set("\x1b\x07\x9b\u202e")


def test_elsewhere_the_local_backend_points_to_docker(project):
    write_case(project, "bug", "def test_a(): pass")
    as_mac = "import platform; platform.system = lambda: 'Darwin'; import canitorch.__main__"
    done = subprocess.run([sys.executable, "-c", as_mac, "run"], cwd=project, capture_output=True)
    assert done.returncode == 3
    assert b"Use --backend docker" in done.stderr
