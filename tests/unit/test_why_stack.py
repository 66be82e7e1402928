"""`why`, where torch does not fit what is around it.

The error lines in tests/data/field are from public threads. The frames are invented.
"""

import random

import pytest
from rendered import as_document
from settled import settled_project
from stack_pastes import OTHERS, UNANSWERED
from support import ROOT, canitorch

from canitorch.answers.census import load_census
from canitorch.answers.fixes.installing import UserSetup
from canitorch.answers.why.answer import Why
from canitorch.answers.why.pasted_setup import FACTS, setup_of
from canitorch.answers.why.signs.table import all_signs
from canitorch.core.project import find_knowledge
from canitorch.subjects.installs.reading import shipped_tables

FIELD = {
    "numpy2-import": ["2.2.2 cannot use NumPy 2", 'pip install "numpy<2"'],
    "nms-missing": ["not built for the torch beside it", "--force-reinstall torch torchvision"],
    "functional-tensor": ["0.16.2", "from torchvision.transforms.functional import adjust_hue"],
    "vision-cuda-differs": ["CUDA 11.7 build", "torch==2.0.1 torchvision==0.15.2"],
    "xformers-built-for": ["against torch 2.10.0+cu128", "torch==2.10.0 --index-url"],
    "no-wheel-py312": ["3.11 only, and yours is 3.12", "pip install torch==2.2.2"],
    "sm120": ["RTX 5090 (sm_120)", "do: 2.8.0", "pip install torch==2.14.1"],
    "vllm-symbol": ["exported by 1.10.0\u20132.1.2", "pip install torch==2.1.2"],
    "thc-header": ["1.0.0\u20131.10.2", "#include <ATen/cuda/CUDAContext.h>"],
    "pin-conflict": ["is for torch 2.1.2, not 2.2.2", "torch==2.2.2 torchvision==0.17.2"],
}


@pytest.fixture(scope="module")
def why():
    return Why(find_knowledge())


@pytest.mark.parametrize("name", FIELD)
def test_a_paste_gets_its_cause_and_a_fix(name):
    text = canitorch("why", ROOT / f"tests/data/field/{name}.txt").stdout
    assert len(text.splitlines()) <= 15
    assert [each for each in FIELD[name] if each not in " ".join(text.split())] == []


@pytest.mark.parametrize(("paste", "wanted"), OTHERS)
def test_the_versions_in_a_paste_decide_the_answer(why, paste, wanted):
    document = as_document(why.answer(paste))
    assert wanted in str(document["stack"] or document["census"])


@pytest.mark.parametrize(("paste", "step"), UNANSWERED)
def test_with_no_answer_the_next_step_fits_the_kind_of_error(why, paste, step):
    answer = why.answer(paste)
    assert (answer.is_found, step in answer.next_step) == (False, True)


def test_every_recorded_failure_of_a_mismatched_torchvision_is_explained(why):
    tables = shipped_tables()
    failures = {
        each.message
        for torch in tables.releases
        for each in tables.pairings("torchvision", torch).values()
        if each.works is False and not each.message.startswith("killed")
    }
    frame = 'File "/e/site-packages/torchvision/__init__.py", line 1, in <module>\n'
    kinds = {each: (advice := why.answer(frame + each).stack) and advice.kind for each in failures}
    assert len(kinds) > 3 and kinds == dict.fromkeys(failures, "companion")


def test_the_headers_in_place_of_thc_are_there_once_it_is_gone(why):
    tables = shipped_tables()
    without = [torch for torch, has in tables.with_header("THC/THC.h").items() if not has]
    for line in (
        why.answer("fatal error: THC/THC.h: No such file").stack.fixes[0].command.splitlines()
    ):
        header = line.partition("<")[2].partition(">")[0]
        assert all(map(tables.with_header(header).get, without)), header


def test_one_row_of_the_table_adds_an_error_to_why_and_to_the_site(why, monkeypatch):
    row = {
        "kind": "example",
        "patterns": [r"frob needs (?P<needed>$VERSION)"],
        "replies": [
            {
                "says": "It needs {needed}[, and you have {torch}].",
                "fixes": [{"say": "{missing}"}, {"say": "Or get it:", "pip": "frob<{needed}"}],
            }
        ],
    }
    monkeypatch.setattr("canitorch.answers.why.signs.table.ROWS", [row])
    assert as_document(why.answer("OSError: frob needs 2.1").stack) == {
        "kind": "example",
        "summary": "It needs 2.1.",
        "fixes": [{"what": "Get it:", "command": 'pip install "frob<2.1"'}],
    }
    assert why.answer("OSError: frob needs 2.1", "1.4").stack.summary.endswith("have 1.4.0.")
    (sign,) = all_signs(UserSetup(load_census(settled_project())))
    assert sign.questions() == [{"needed": "{needed}"}]


def test_a_sign_is_asked_with_each_fact_that_changes_its_answer():
    """The site has answers only to a sign's questions. It fits the installer itself."""
    census = load_census(settled_project())
    facts = [
        *({"torch": torch} for torch in census.installs.releases[::5]),
        *({"python": python} for python in ("3.7", "3.12")),
        *({"platform": platform} for platform in ("windows-amd64", "macos-arm64")),
        *({"local": local} for local in ("cpu", "cu118")),
        {"card": "12.0", "gpu": "RTX 5090"},
        {"driver": "470.57"},
    ]

    def advice(sign, question):
        slots = {slot: value for slot, value in question.items() if slot not in FACTS}
        return sign.advice(setup_of(census, question), slots)

    for sign in all_signs(UserSetup(census)):
        questions = list(sign.questions())
        asked = {slot for each in questions for slot in each}
        unasked = [fact for fact in facts if asked.isdisjoint(fact)]
        for question in random.Random(36).sample(questions, min(len(questions), 12)):
            for fact in unasked:
                assert advice(sign, question | fact) == advice(sign, question), (question, fact)
