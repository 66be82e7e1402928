"""canitorch from Python and from a real kernel."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import jsonschema
import pytest
from jupyter_client.manager import start_new_kernel
from support import MIDDLE, OLD, canitorch, environment_python
from trials import write

import canitorch as library
from canitorch.cli.commands.schema import schema_for

pytestmark = pytest.mark.usefixtures("in_empty_folder")
SIX = "ModuleNotFoundError: No module named 'torch._six'"
DIVIDE = "import torch\nprint((torch.tensor([5]) / 4).tolist())\n"
QUESTIONS = {
    ("why", SIX): lambda: library.why(SIX),
    ("check", "old.py", "--to=2.6"): lambda: library.check("old.py", to="2.6"),
    ("check", "old.py", "--to=2.6", "--diff"): lambda: library.fix(
        "old.py", to="2.6", dry_run=True
    ),
    ("stack", "--gpu=A100", "--with=timm"): lambda: library.stack(gpu="A100", packages=["timm"]),
    ("api", "F.gelu"): lambda: library.api("F.gelu"),
    ("api", "transformers.AdamW"): lambda: library.api("transformers.AdamW"),
    ("diff", "1.5.1", "1.6.0"): lambda: library.diff("1.5.1", "1.6.0"),
    ("try", "divide.py", f"--torch={OLD},{MIDDLE}"): lambda: library.try_script(
        "divide.py", torch=f"{OLD},{MIDDLE}"
    ),
}


def validate(command, document):
    """More strictly than the published schema, which leaves room for new keys."""
    schema = schema_for(command)
    for each in schema["$defs"].values():
        each["additionalProperties"] = False
    jsonschema.validate(document, schema)


@pytest.mark.slow
def test_the_functions_give_the_commands_answers_from_any_thread():
    write({"old.py": "from torch._six import inf\n", "divide.py": DIVIDE})
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda ask: ask().to_dict(), [*QUESTIONS.values()] * 2))
    for at, words in enumerate(QUESTIONS):
        printed = canitorch(*words, "--json", cwd=".", expect=None).json
        assert answers[at] == answers[at + len(QUESTIONS)] == printed, words
        validate(words[0], printed)


@pytest.mark.parametrize(
    "words",
    [
        ["show", "reciprocal-long"],
        ["values", "div-1.7.0"],
        ["doctor", "--python", sys.executable],
        ["bisect", "-c", DIVIDE, f"--torch={OLD},{MIDDLE}"],
        ["try", "-c", DIVIDE, f"--torch={OLD},{MIDDLE}", "--explain"],
        ["shrink", "-c", "import torch; 1 / 0", f"--torch={OLD}"],
    ],
    ids=lambda words: words[0],
)
def test_other_answers_fit_their_schemas(words):
    document = canitorch(*words, "--json", expect=None).json
    assert "error" not in document
    validate(words[0], document)
    with pytest.raises(jsonschema.ValidationError):
        validate(words[0], {**document, "surplus": 1})


@pytest.mark.parametrize("words", [["api", "torch.no_such"], ["api", "--no-such"], ["check", "x"]])
def test_under_json_an_error_is_json(words):
    document = canitorch(*words, "--json", expect=2).json
    assert document["error"]["message"]
    validate(words[0], document)


def test_importing_is_light_and_asking_prints_nothing():
    code = f"""
import sys, canitorch
assert not [m for m in sys.modules if m.startswith("canitorch.")]
canitorch.try_script(code="nn.ReLU()", torch={OLD!r})
assert not {{"torch", "typer", "canitorch.cli"}} & set(sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


@pytest.mark.parametrize(
    "ask",
    [
        lambda: library.why(""),
        lambda: library.why(Path("no.log")),
        lambda: library.api("torch.mm", device="tpu"),
        lambda: library.check(),
        lambda: library.stack(packages="timm"),
        lambda: library.try_script(),
    ],
)
def test_a_mistake_is_one_of_our_errors(ask):
    with pytest.raises(library.BadInput):
        ask()


def test_why_reads_the_versions_of_an_old_environment():
    error = "AttributeError: module 'torch' has no attribute 'compile'"
    python = environment_python(OLD)
    answer = canitorch("why", error, "--python", python, "--json").json
    assert answer["torch"] == OLD
    assert library.why(error, python=python).torch == OLD


def test_a_notebook_brings_its_packages_but_not_its_torch():
    sources = ["%pip install -q six==1.15.0 torch==2.6.0", "import six, torch\nsix.__version__"]
    write(
        {"it.ipynb": json.dumps({"cells": [{"cell_type": "code", "source": e} for e in sources]})}
    )
    (group,) = library.try_script("it.ipynb", torch=OLD).groups
    assert (group.status, group.stdout) == ("ok", "'1.15.0'")


def test_the_magics_run_in_a_kernel():
    manager, client = start_new_kernel(extra_arguments=["--HistoryManager.enabled=False"])

    def run(code):
        messages = []
        client.execute_interactive(code, output_hook=messages.append, timeout=600)
        return [each["content"] for each in messages if each["msg_type"] != "execute_input"]

    def result(code):
        return next(each["data"] for each in run(code) if "data" in each)

    try:
        run("%load_ext canitorch")
        assert "no cell has failed yet" in str(run("%why"))
        run("""raise ModuleNotFoundError("No module named 'torch._six'")""")
        shown = result("%why")
        assert "torch._six" in shown["text/plain"] and "**" in shown["text/markdown"]
        table = result(f"%%try_torch {OLD},{MIDDLE}\n(torch.tensor([5]) / 4).item()")
        assert "| `1.25` |" in table["text/markdown"]
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def test_a_shell_completes_options_and_releases():
    def completed(line):
        words = {"COMP_WORDS": line, "COMP_CWORD": len(line.split()) - 1}
        return canitorch(env={"_CANITORCH_COMPLETE": "complete_bash", **words}).stdout.split()

    assert completed("canitorch shr") == ["shrink"]
    assert completed("canitorch check --outp") == ["--output-format"]
    assert completed("canitorch try --torch 2.6,1.13") == ["2.6,1.13.0", "2.6,1.13.1"]
