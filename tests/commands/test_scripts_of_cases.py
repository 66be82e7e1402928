"""Each check's copyable script runs with no pytest and no case file, and does what was measured."""

import json
import os
import subprocess

import pytest
from settled import settled_project
from support import MIDDLE, NEW, OLD, canitorch, environment_python

from canitorch.subjects.cases.loading import load_table
from canitorch.subjects.cases.snippets import script_of
from canitorch.subjects.cases.verdicts import FAILING, WORKING

pytestmark = pytest.mark.slow

RELEASES = (OLD, MIDDLE, NEW)
# A fork each, since importing torch for each of hundreds of scripts would take many minutes.
# Dynamo takes seconds too, so the scripts that load it come last and share one import.
RUN_EACH = """
import importlib.util, json, os, re, runpy, sys, torch
sys.modules["pytest"] = None
endings = {}
def needs_dynamo(script):
    return bool(re.search(r"torch[.](compile[(]|export|optim)|DataParallel", open(script).read()))
for script in sorted(os.listdir("."), key=lambda each: (needs_dynamo(each), each)):
    if needs_dynamo(script) and importlib.util.find_spec("torch._dynamo"):
        import torch._dynamo
    if os.fork() == 0:
        os.dup2(2, 1)
        try:
            runpy.run_path(script, run_name="__main__")
        except BaseException as error:
            print(script, repr(error), flush=True)
            os._exit(3 if isinstance(error, NameError) or "pytest" in str(error) else 1)
        os._exit(0)
    status = os.wait()[1]
    endings[script] = {0: "works", 3 << 8: "incomplete"}.get(status, "fails")
print(json.dumps(endings))
"""


@pytest.fixture(scope="module")
def planned():
    """By release: each script and its ending. It runs where it is verified, if that is at hand."""
    table = load_table(settled_project())
    plan = {release: {} for release in RELEASES}
    for case in table.cases:
        for check in (each for each in case.checks if each.device != "cuda"):
            status = {t: table.result(case, check, t, "cpu").verdict.status for t in RELEASES}
            choices = [(t, "works") for t in RELEASES if status[t] in WORKING]
            choices += [(t, "fails") for t in RELEASES if status[t] in FAILING]
            assert choices, f"{case.id}::{check.name} is absent on {RELEASES}"
            release, ending = choices[0]
            plan[release][f"{case.id}-{check.name}.py"] = script_of(case, check), ending
    return plan


@pytest.mark.parametrize("release", RELEASES)
def test_every_script_ends_as_its_check_did(planned, release, tmp_path):
    for name, (script, _) in planned[release].items():
        (tmp_path / name).write_text(script)
    command = [environment_python(release), "-c", RUN_EACH]
    variables = {"CUDA_VISIBLE_DEVICES": "", "PATH": os.environ["PATH"]}  # some need a compiler
    endings = subprocess.check_output(command, cwd=tmp_path, env=variables)
    assert json.loads(endings) == {name: end for name, (_, end) in planned[release].items()} != {}


def test_show_prints_a_script_that_python_runs():
    script = canitorch("show", "integer-true-division", "--script", "test_slash").stdout
    for release, code in ((OLD, 0), (MIDDLE, 1)):
        assert subprocess.run([environment_python(release), "-c", script]).returncode == code
    assert (
        "Did you mean" in canitorch("show", "integer-true-*", "--script=test_slas", expect=2).stderr
    )
