"""`shrink` on real cells, and how a failure is shown."""

import ast
import json
import os
import signal
import subprocess
from pathlib import Path

import pytest
from rendered import as_text
from settled import settled_variables
from support import COMMAND, MIDDLE, OLD, ROOT, canitorch
from trials import trial, write

from canitorch.answers.trial.script import TryAnswer
from canitorch.core.errors import BadInput
from canitorch.core.project import find_knowledge
from canitorch.trial.inputs.user_code import read_source
from canitorch.trial.shrinking.model import lines_in
from canitorch.trial.shrinking.shrinking import shrink

pytestmark = pytest.mark.usefixtures("in_empty_folder")
BOTH = f"{OLD},{MIDDLE}"
BEAM = ROOT / "tests/data/shrink/beam.py"


def shrunk(code, torch=BOTH, seconds=300, **files):
    write({"it.py": code, **{f"{name}.py": text for name, text in files.items()}})
    return shrink(trial(torch), read_source("it.py"), [], seconds, print)


def endings(found):
    return [(each.status, each.told or each.stdout) for each in found.findings.behaviours]


def test_a_model_gives_way_to_the_failing_call_and_the_report_can_be_repeated():
    before = BEAM.read_bytes()
    report = canitorch("shrink", BEAM, "--torch", BOTH, "--markdown", cwd=".").stdout
    script, command = (part.partition("\n")[2] for part in report.split("```")[1::2])
    assert lines_in(script) <= 3 and "index_select" in script and "nn" not in script
    assert BEAM.read_bytes() == before
    Path("repro.py").write_text(script)
    again = canitorch(*command.split()[1:], "--json", cwd=".", expect=1).json
    assert [each["status"] for each in again["groups"]] == ["ok", "error"]
    assert "Expected dtype int64 for index" in again["groups"][1]["message"]


@pytest.mark.slow
def test_values_differ_in_the_same_call_which_comes_out_of_its_module():
    helper = """
        import torch

        def mean(values):
            return values.sum() / len(values)
    """
    code = """
        import torch
        from helper import mean
        counts = torch.arange(40).view(8, 5) % 7
        for row in counts:
            print(mean(row).item())
    """
    found = shrunk(code, helper=helper)
    assert (found.call, found.needs) == ("torch.Tensor.__truediv__", [])
    assert lines_in(found.code) == 2 and "/" in found.code
    (_, before), (_, after) = endings(found)
    assert before != after


def test_an_error_does_not_drift_to_another_call_with_its_message():
    code = """
        import torch
        rows = torch.tensor([4]) / 2
        table = torch.ones(3, 3)
        table.t().index_select(1, rows)
        torch.index_select(table, 0, rows)
    """
    found = shrunk(code)
    assert found.call == "torch.Tensor.index_select" and "torch.index_select" not in found.code


def test_on_one_release_an_assertion_keeps_what_it_compares():
    code = """
        import torch
        noise = torch.ones(5).cumsum(0)
        total = torch.zeros(1)
        total += 3
        total += 4
        assert total.item() == 8
    """
    found = shrunk(code, OLD)
    assert "noise" not in found.code and "+= 3" in found.code and "+= 4" in found.code
    assert [status for status, _ in endings(found)] == ["wrong"]


def test_a_crash_stays_a_crash():
    code = "import torch\nimport ctypes\nx = torch.ones(9).sum()\nprint(x)\nctypes.string_at(0)\n"
    found = shrunk(code, OLD)
    assert (found.code, endings(found)[0][0]) == ("import ctypes\n\nctypes.string_at(0)\n", "crash")


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("import torch\nprint(torch.ones(1).item())", "no fault to keep"),
        ("import torch\nprint(torch.rand(3))", "varies from run to run"),
    ],
)
def test_a_script_without_a_steady_fault_is_refused(code, cause):
    with pytest.raises(BadInput, match=cause):
        shrunk(code)


def test_a_flaky_script_is_refused(tmp_path):
    turn = "os.rmdir(mark) if os.path.exists(mark) else (os.mkdir(mark), 1 / 0)"
    write({"it.py": f"import torch, os\nmark = {str(tmp_path / 'mark')!r}\n{turn}\n"})
    with pytest.raises(BadInput, match="in some runs only"):
        shrink(trial(OLD, allow_write=[tmp_path]), read_source("it.py"), [], 60, print)


def test_out_of_time_and_ctrl_c_give_the_best_so_far():
    found = shrunk(BEAM.read_text(), seconds=0)
    assert (found.stopped, found.code) == ("time", BEAM.read_text())
    variables = os.environ | {name: str(each) for name, each in settled_variables().items()}
    command = [*COMMAND, "shrink", str(BEAM), "--torch", BOTH, "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, env=variables, text=True, **pipes) as process:
        next(line for line in process.stderr if " tries." in line)
        process.send_signal(signal.SIGINT)
        answer = json.loads(process.communicate()[0])
    assert (process.returncode, answer["stopped"]) == (130, "interrupt")
    assert lines_in(answer["script"]) < lines_in(BEAM.read_text())
    ast.parse(answer["script"])


@pytest.mark.slow
def test_new_writes_the_shrunk_script_as_a_case():
    canitorch("new", "rows", "--from", BEAM, "--shrink", "--torch", BOTH, cwd=".")
    case = Path("test_rows.py").read_text()
    assert "Expected dtype int64 for index" in case and "Decoder" not in case


def shown(file, **options):
    findings = trial(MIDDLE).run(read_source(file), [])[0]
    return as_text(TryAnswer(findings, knowledge=find_knowledge(), **options))


def test_a_failure_shows_the_users_innermost_line_and_its_known_cause():
    helper = "import torch\ndef go():\n    torch.nn.ReLU()(1 - (torch.ones(2) > 0))\n"
    write({"main.py": "import helper\nhelper.go()\n", "helper.py": helper})
    text = shown("main.py")
    assert "line 2: helper.go()\n        line 3 of helper.py: torch.nn.ReLU()(1 - " in text
    assert "Cause: 1 - mask" in text and "Fix: Invert the mask with ~." in text
    assert "torch/tensor.py" not in text
    assert " of torch/tensor.py: " in shown("main.py", shows_tracebacks=True)


def test_a_failure_in_a_notebook_names_its_cell_and_shows_it_as_typed():
    sources = ["x = 1\n", "", "%time y = 2\n\ntorch.ones(2).view(3)"]
    cells = [{"cell_type": "code", "source": each} for each in sources]
    write({"it.ipynb": json.dumps({"cells": [{"cell_type": "markdown", "source": ""}, *cells]})})
    assert "cell 4, line 3: torch.ones(2).view(3)\n" in shown("it.ipynb")
