"""Advice, pasted as it is printed and run on real torch, with inputs on which a mistake shows."""

import subprocess
import textwrap

import pytest
from settled import settled_project
from support import MIDDLE, NEW, canitorch, environment_python

from canitorch.answers.why.answer import Why

pytestmark = pytest.mark.slow

WHY = Why(settled_project())
SAVED = {
    "a NumPy number": "{'best': np.float64(0.5)}",
    "a NumPy array": "{'mean': np.arange(3, dtype='float32')}",
    "a config": "{'args': argparse.Namespace(rate=0.1)}",
}
HEAD = "import argparse, os\nimport numpy as np\nimport torch\npath = 'saved.pt'\n"


def run(code, folder, release=NEW):
    command = [environment_python(release), "-c", HEAD + textwrap.dedent(code)]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def fix_for(failed, release=NEW):
    assert failed.returncode, failed.stdout
    return WHY.answer(failed.stderr, release).matches[0].remedy.fix


@pytest.mark.parametrize(
    ("inputs", "line", "shown", "right"),
    [
        (
            "a, b = torch.tensor([[0.5, 0.9]]), torch.tensor([[1], [1]])",
            "product = a @ b",
            "round(product.item(), 5)",
            "1.4",
        ),
        (
            "a, b = torch.ones(1, 1), torch.tensor([[1 + 2**-40]], dtype=torch.float64)",
            "product = a @ b",
            "product.item() == 1 + 2**-40",
            "True",
        ),
        (
            "output, index = torch.full((2,), 0), torch.arange(2)\n"
            "values = torch.tensor([0.5, 0.75])",
            "output[index] = values",
            "output.tolist()",
            "[0.5, 0.75]",
        ),
    ],
)
def test_a_fix_for_mixed_dtypes_loses_no_value(inputs, line, shown, right, tmp_path):
    fix = fix_for(run(f"{inputs}\n{line}", tmp_path))
    assert fix.replaces == line
    assert run(f"{inputs}\n{fix.command}\nprint({shown})", tmp_path).stdout.strip() == right


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_why_allows_just_what_the_error_names_and_the_file_then_loads(content, tmp_path):
    fix = fix_for(run(f"torch.save({content}, path)\ntorch.load(path)", tmp_path))
    assert "weights_only=False" not in fix.command
    loaded = run(f"{fix.command}\nprint(repr(checkpoint) == repr({content}))", tmp_path)
    assert loaded.stdout == "True\n", loaded.stderr
    other = run(f"torch.save(torch.nn.ReLU(), path)\n{fix.command}", tmp_path)
    assert "Unsupported global: GLOBAL torch.nn" in other.stderr


@pytest.mark.parametrize("saver", [MIDDLE, NEW])
def test_check_allows_all_that_a_file_names_and_it_then_loads(saver, tmp_path):
    run(f"torch.save([torch.nn.Linear(1, 1), {', '.join(SAVED.values())}], path)", tmp_path, saver)
    text = canitorch("check", "saved.pt", cwd=tmp_path).stdout
    code = text.partition("Allow just what it names:\n")[2].partition("    Caution")[0]
    loaded = run(textwrap.dedent(code) + "print(len(checkpoint))", tmp_path)
    assert loaded.stdout == "4\n" and "weights_only=False" not in text, loaded.stderr


def test_a_file_that_names_a_dangerous_function_gets_no_way_to_load_it(tmp_path):
    failed = run("torch.save({'hook': os.system}, path)\ntorch.load(path)", tmp_path)
    assert "posix.system" in failed.stderr
    answers = (
        canitorch("why", "-", stdin=failed.stderr).stdout,
        canitorch("check", "saved.pt", cwd=tmp_path, expect=1).stdout,
    )
    for text in answers:
        assert "Do not load this file" in text and "posix.system" in text
        assert not [each for each in ("weights_only=False", "torch>=", "add_safe") if each in text]


def test_a_quantized_pre_zip_file_is_whole_until_it_is_cut(tmp_path):
    tensor = "torch.quantize_per_tensor(torch.rand(50), 0.1, 0, torch.qint8)"
    run(f"torch.save({tensor}, path, _use_new_zipfile_serialization=False)", tmp_path, MIDDLE)
    assert MIDDLE in canitorch("check", "saved.pt", "--json", cwd=tmp_path).json["possible"]
    (tmp_path / "cut.pt").write_bytes((tmp_path / "saved.pt").read_bytes()[:-1])
    assert "cut off" in canitorch("check", "cut.pt", cwd=tmp_path, expect=2).stderr


def test_a_tar_checkpoint_is_refused_just_where_torch_refuses_it(tmp_path):
    script = canitorch("show", "pre-zip-checkpoint", "--script", "test_tar_format").stdout
    kept = script.replace("    writer(path)", "    writer('saved.pt'); writer(path)")
    assert "weights_only=True" in run(kept, tmp_path).stderr
    found = canitorch("check", "saved.pt", "--json", cwd=tmp_path).json
    (case,) = canitorch("show", "pre-zip-checkpoint", "--json").json["cases"]
    (check,) = (each for each in case["checks"] if each["name"] == "test_tar_format")
    refusing = [each["torch"] for each in check["results"] if each["status"] == "error"]
    assert refusing and found["at_risk"] == refusing
    assert found["checkpoints"][0]["weights_only"]["admitted_on"] == []
