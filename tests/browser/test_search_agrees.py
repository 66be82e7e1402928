"""What the front page's box shows, held against what `why` prints."""

import json
import random
import re

import name_pastes
import pytest
from asking import ask, codes_of, lines_of
from set_ups import SET_UPS
from settled import settled_project
from stack_pastes import OTHERS, UNANSWERED
from support import ROOT

from canitorch.answers.why.answer import Why
from canitorch.answers.why.index import known_messages
from canitorch.subjects.cases.loading import load_table

pytestmark = pytest.mark.slow

PROJECT = settled_project()
FIELD = [path.read_text("utf-8") for path in sorted(ROOT.glob("tests/data/field/*.txt"))]
EXAMPLES = json.loads((ROOT / "tests/data/why_examples.json").read_text("utf-8"))
NOISE = "".join(f"UserWarning: step {n} is late\n" for n in range(9000))
AWKWARD = [
    *("constructor", "__proto__", "module 'constructor' has no attribute 'name'", "smoo"),
    *("réciprocal on Lóng", "naïve byte mask"),
    f"{NOISE}RuntimeError: The output tensor of lt must be a bool, but was Byte\n{NOISE}",
]
OF_THE_CENSUS = [
    "AttributeError: module 'torch' has no attribute 'compile'",
    "torch 2.1.0\nAttributeError: module 'torch' has no attribute 'compile'",
    "AttributeError: module 'torch.utils' has no attribute 'tensorboard'",
    "AttributeError: 'Linear' object has no attribute 'get_submodule'",
    "ImportError: cannot import name 'GradScaler' from 'torch.amp' (/e/python3.8/a.py)",
    "TypeError: Adam.__init__() got an unexpected keyword argument 'fused'",
    "TypeError: __init__() got an unexpected keyword argument 'label_smoothing'",
    "TypeError: load() got an unexpected keyword argument 'mmap'",
    "TypeError: sort() received an invalid combination of arguments - got (dim=int, stable=bool),",
    "RuntimeError: \"erfinv_vml_cpu\" not implemented for 'Half'",
    "RuntimeError: \"sort\" not implemented for 'BFloat16' on cuda",
]
AROUND_TORCH = [
    "AssertionError: Torch not compiled with CUDA enabled",
    'File "C:\\Python311\\a.py"\nAssertionError: Torch not compiled with CUDA enabled',
    'File "/Users/me/a.py"\nAssertionError: Torch not compiled with CUDA enabled',
    "torch 2.7.0, RTX 5080: CUDA error: no kernel image is available for execution on the device",
    "CUDA error: no kernel image is available for execution on the device",
    "ERROR: No matching distribution found for torch==0.4.1",
    "ERROR: No matching distribution found for torchvision==0.10.0+cu111",
    "Could not find a version that satisfies the requirement torch (from versions: none)",
    "ImportError: a.so: undefined symbol: _ZN3c105nothingEv",
    "fatal error: ATen/native/TensorIterator.h: No such file or directory",
    "fatal error: THC/THCAtomics.cuh: No such file or directory",
]
OF_EXTENSIONS = [
    "ImportError: a.so: undefined symbol: _ZN3c105ErrorC1ENS_14SourceLocationERKSs",
    "ImportError: a.so: undefined symbol: _ZN2at4_ops5zeros4callEN3c108ArrayRefINS2_6SymIntEEE",
    "fatal error: THC/THC.h: No such file or directory",
    "fatal error: ATen/cuda/CUDAApplyUtils.cuh: No such file or directory",
    "fatal error: torch/csrc/jit/passes/onnx.h: No such file or directory",
]
READ = """({
    words: text(document.getElementById("answer")),
    codes: codes("#answer > :not(#leads, #in-library)"),
    cases: all(".cases .title").map(text).slice(0, 5),
    hands_over: all("#in-library, #of-a-library").length > 0,
})"""
# The page draws a case's history, which test_cases_agree.py compares, and links to the rest.
DRAWN = re.compile(
    r"Measured on|The case's own code|cuda, host code|not-run on|reported, |The text names|More: "
    r"|Near: |Known warnings|No known case"
)
PIN = re.compile(r"(?:Or p|P)in, as measured on \w+: (torch.*)")
OF_A_CASE = re.compile(
    r"^[\w-]+: (?=.)| \((a bug|a deliberate change|a limitation|a caller's mistake)\)$"
)


@pytest.fixture(scope="module")
def why():
    return Why(PROJECT)


def faults_of(answer, seen):
    if answer.library:
        # The site holds no library's names. It must then send the reader to the command.
        return [] if seen["hands_over"] else ["no pointer to the command"]
    lines = [each for each in lines_of(answer.view()) if not DRAWN.match(each)]
    near = [f"{each}: {answer.titles[each]}" for each in answer.near]
    pins = [f'pip install "{found[1]}"' for each in lines if (found := PIN.fullmatch(each))]
    words = [OF_A_CASE.sub("", e) for e in lines if not PIN.fullmatch(e) and e not in near]
    faults = [f"lacks: {each}" for each in words if each not in seen["words"]]
    codes = [*codes_of(answer.view()), *pins]
    shown = seen["codes"][: len(codes)] if answer.census and answer.matches else seen["codes"]
    faults += [f"shows {shown}, and not {codes}"] if shown != codes else []
    cases = [*(each.title for each in answer.matches), *map(answer.titles.get, answer.near)][:5]
    return faults + ([f"lists {seen['cases']}"] if seen["cases"][: len(cases)] != cases else [])


def disagreements(why, page, texts, releases=("",)):
    pick = random.Random(36).choice
    questions = [{"q": text, "release": pick(releases)} for text in texts]
    return {
        (each["q"][-200:], each["release"]): faults
        for each, seen in zip(questions, ask(page, questions, READ), strict=True)
        if (faults := faults_of(why.answer(each["q"], each["release"] or None), seen))
    }


def test_the_box_answers_every_field_paste_as_why_does(visit, real_site, why):
    assert len(FIELD) >= 30
    assert disagreements(why, visit("index.html", real_site), FIELD) == {}


def test_the_box_answers_the_examples_and_each_kind_of_error_as_why_does(visit, real_site, why):
    texts = [*(each["text"] for each in EXAMPLES), *AWKWARD, *OF_THE_CENSUS, *AROUND_TORCH]
    texts += [
        text for text, _ in OTHERS + UNANSWERED + name_pastes.ANSWERED + name_pastes.UNANSWERED
    ]
    assert disagreements(why, visit("index.html", real_site), filter(str.strip, texts)) == {}


def test_the_box_fits_each_install_command_to_the_set_up_as_why_does(visit, real_site, why):
    pick = random.Random(29).choice
    errors = [*OF_THE_CENSUS, *AROUND_TORCH, *OF_EXTENSIONS * 2, *(text for text, _ in OTHERS)]
    builds = ["", "", "+cpu", "+cu118", "+cu121", "+rocm5.6"]
    releases = ["1.4.0", "1.9.1", "1.13.1", "2.1.0", "2.7.1"]
    texts = [each.paste for each in SET_UPS]
    for error in errors * 3:
        machine = (line for line in pick(SET_UPS).paste.split("\n")[:-1] if "PyTorch" not in line)
        texts.append(
            "\n".join([pick(["", f"torch {pick(releases)}{pick(builds)}"]), *machine, error])
        )
    assert disagreements(why, visit("index.html", real_site), texts) == {}


def test_the_box_gives_each_case_s_fix_for_my_release_as_why_does(visit, real_site, why):
    table, sample = load_table(PROJECT), random.Random(36).sample
    texts = [each.title for each in sample(table.cases, 80)]
    texts += [sample(seen, 1)[0].message for seen in known_messages(table).values() if seen]
    releases = [*table.releases, *[""] * 20]
    assert disagreements(why, visit("index.html", real_site), texts, releases) == {}
