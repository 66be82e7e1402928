"""`why` on errors of other packages, and on the reports in tests/data/pastes."""

import statistics

import pytest
from rendered import as_document, as_text
from settled import settled_project
from support import ROOT

from canitorch.answers.why.answer import Why

WHY = Why(settled_project())
PASTES = ROOT / "tests/data/pastes"


def told(text, torch=None):
    return " ".join(as_text(WHY.answer(text, torch)).split())


def in_package(module, error):
    return f'File "/e/lib/python3.10/site-packages/{module}.py", line 1, in f\n{error}'


# What each thread says solved it, which the first advice must hold.
SOLUTIONS = {
    "compile-python": "torch==2.1.2",
    "conda-mkl": '"mkl<2024.1"',
    "driver-insufficient": "Update the driver",
    "keyword-inside-library": "torch==1.13.1",
    "lightning-name-gone": "pytorch-lightning==0.10.0",
    "linear-named-buffers": "torch==1.0.1",
    "message-cut-short": ".clone()",
    "mmcv-range": '"mmcv-full>=1.1.2,<=1.2.7"',
    "mps-cumsum": "Upgrade torch",
    "mps-device": "needs a newer torch",
    "no-wheel-at-all": "64-bit Python",
    "sparse-cuda-differs": "its cu101 wheel",
    "sparse-symbol": "Build torch_sparse",
    "star-import": "import DataLoader, Dataset",
    "step-between-backwards": "run the discriminator again",
    "timm-container-abcs": "collections.abc",
    "transformers-needs-compiler": "torch==2.1.2",
    "triton-ops": "bitsandbytes==",
    "xformers-on-windows": "torch==2.1.2",
}


@pytest.mark.parametrize("name", SOLUTIONS)
def test_a_real_report_gets_its_thread_s_solution_first(name):
    answer = told((PASTES / f"{name}.txt").read_text("utf-8"))
    assert SOLUTIONS[name] in answer.partition(" Or ")[0]


def test_the_median_answer_has_at_most_eight_lines():
    paths = [*PASTES.glob("*.txt"), *ROOT.glob("tests/data/field/*.txt")]
    answers = [WHY.answer(each.read_text("utf-8")) for each in paths]
    assert statistics.median(len(as_text(e).splitlines()) for e in answers if e.is_found) <= 8


@pytest.mark.parametrize(
    ("error", "command"),
    [
        ("No module named 'timm.layers'\ntimm 0.6.7", "timm==0.9.16"),
        (
            "cannot import name 'AdamW' from 'transformers' (/e/site-packages/transformers/a.py)",
            "transformers==4.49.0",
        ),
        (
            "TypeError: __init__() got an unexpected keyword argument 'gpus'",
            "pytorch-lightning==1.9.5",
        ),
        (
            "TrainingArguments.__init__() got an unexpected keyword argument 'eval_strategy'",
            "transformers==4.41.2",
        ),
        ("AttributeError: module 'PIL.Image' has no attribute 'ANTIALIAS'", "pillow==9."),
        (
            "TypeError: melspectrogram() takes 0 positional arguments but 2 were given",
            "librosa==0.9.2",
        ),
        ("KeyError: 'qwen2'", "transformers==4.37.2"),
        (
            "a 1.0 requires numpy<1.25,>=1.21, but you have numpy 2.0.1 which is incompatible.",
            '"numpy<1.25,>=1.21"',
        ),
        (
            "ImportError: tokenizers>=0.14,<0.19 is required for a normal functioning of this "
            "module, but found tokenizers==0.19.1.",
            '"tokenizers>=0.14,<0.19"',
        ),
        (
            "MMCV==2.2.0 is used but incompatible. Please install mmcv>=2.0.0rc4, <2.2.0.",
            '"mmcv>=2.0.0rc4,<2.2.0"',
        ),
        (
            "ERROR: Package 'a' requires a different Python: 3.7.3 not in '>=3.9'",
            '--python ">=3.9"',
        ),
        (
            "AttributeError: module 'collections' has no attribute 'Mapping'",
            "collections.abc.Mapping",
        ),
        ("ModuleNotFoundError: No module named 'dgl.contrib'", "--over dgl"),
    ],
)
def test_the_first_command(error, command):
    answer = as_document(WHY.answer(error))
    assert command in (answer["library"] or answer["stack"])["fixes"][0]["command"]


def test_a_package_with_no_known_name_on_the_index_gets_no_command():
    error = "cannot import name 'A' from 'thing' (/e/site-packages/thing/__init__.py)"
    answer = WHY.answer(f"ImportError: {error}").library
    assert "Your thing has no thing.A" in answer.summary and answer.fixes[0].command is None


def test_a_pin_fits_the_user_s_torch_and_keeps_it():
    answer = told("cannot import name 'Cache' from 'transformers'\ntransformers 4.30.2", "1.13.1")
    assert "ran beside torch 1.13.1" in answer and "transformers==4.36.2 torch==1.13.1" in answer


def test_a_pin_that_would_replace_torch_says_so():
    assert "requires torch==1.10.2, and installs that" in told("No module named 'torchtext.legacy'")


def test_a_moved_name_is_offered_only_for_the_user_s_own_line():
    error = "ImportError: cannot import name 'SamplePadding' from 'kornia'"
    assert "from kornia.constants import SamplePadding" in told(error)
    assert "kornia.constants" not in told(in_package("lama/model", error))


def test_a_name_that_was_gone_for_two_patches_is_pinned_beside_them():
    name = "is_torch_greater_or_equal_than_1_13"
    error = f"ImportError: cannot import name '{name}' from 'transformers.pytorch_utils'"
    assert "transformers==4.48.2" in told(error)


def test_the_importing_library_can_move_too():
    error = "ImportError: cannot import name 'cached_download' from 'huggingface_hub'"
    answer = told(in_package("diffusers/utils", error))
    assert "huggingface-hub==0.25.2" in answer and "diffusers==0.29." in answer


def test_a_library_that_calls_torch_gets_both_ways_out_and_no_patch():
    error = "AttributeError: module 'torch' has no attribute 'compiler'"
    answer = told(in_package("transformers/utils", error), "2.0.1")
    assert "transformers==4.49.0 torch==2.0.1" in answer and "torch==2.1.2" in answer
    error = "ImportError: cannot import name 'container_abcs' from 'torch._six'"
    answer = told(in_package("timm/helpers", error), "1.9.1")
    assert "timm==0.4." in answer and "torch==1.8.1" in answer and "collections" not in answer
    assert "collections.abc" in told(
        f'File "/e/site-packages/timm/a.py", line 1\nFile "me.py", line 2\n{error}'
    )


def test_a_refused_file_keeps_its_own_advice_inside_a_library():
    paste = (ROOT / "tests/data/field/weights-only-model.txt").read_text("utf-8")
    assert WHY.answer(paste + in_package("ultralytics/tasks", "")).library is None


@pytest.mark.parametrize(
    "error",
    [
        "ModuleNotFoundError: No module named 'timm'",
        "ModuleNotFoundError: No module named 'datasets.coco'",
        "ModuleNotFoundError: No module named 'models.common'",
        "ImportError: cannot import name 'AdamW' from 'transformers' (/home/me/transformers.py)",
        "AttributeError: 'torch.dtype' object has no attribute 'type'",
        "AttributeError: 'NoneType' object has no attribute 'shape'",
        "TypeError: __init__() got an unexpected keyword argument 'num_classes'",
        "TypeError: forward() got an unexpected keyword argument 'labels'",
        "KeyError: 'state_dict'",
        "a 1.0 requires b<2, but you have b 2.1 which is incompatible.\nKeyError: 'a'",
    ],
)
def test_no_version_is_blamed_for_what_is_as_likely_the_user_s(error):
    answer = WHY.answer(error)
    assert not (answer.library or answer.stack)


def test_a_keyword_with_another_meaning_is_not_suggested():
    error = "TypeError: __init__() got an unexpected keyword argument 'forward_prefetch'"
    assert "forward_prefetch=" in told(error) and "backward_prefetch" not in told(error)


def test_the_census_outranks_a_case_about_a_name_that_the_paste_lacks():
    answer = WHY.answer("AttributeError: module 'torch' has no attribute 'compiler'")
    assert (answer.census.name, answer.matches) == ("torch.compiler", [])


def test_a_bare_class_name_means_the_commonest():
    census = WHY.answer("AttributeError: 'Linear' object has no attribute 'get_submodule'").census
    assert (census.name, census.also) == ("torch.nn.Linear.get_submodule", ())


def test_a_message_that_is_cut_short_is_found_after_a_long_traceback():
    frames = 'File "a.py", line 1, in f\n  x = y\n' * 20
    error = "RuntimeError: Subtraction, the `-` operator, with two bool"
    assert WHY.answer(frames + error).matches[0].case == "subtract-two-masks"


@pytest.mark.parametrize("words", ["mismatch between cuda and cpu", "cpu cuda mismatch"])
def test_plain_words_work_in_any_order(words):
    assert WHY.answer(words).matches[0].case == "cpu-and-cuda-mixed"


def test_releases_that_only_hide_a_mistake_are_named():
    answer = told((PASTES / "step-between-backwards.txt").read_text("utf-8"))
    assert "1.4.0 raise no error" in answer and "No release will help" not in answer


@pytest.mark.parametrize(
    ("error", "step"),
    [
        ("error: subprocess-exited-with-error\nsetup.py egg_info did not run", "canitorch stack"),
        (in_package("peft/model", "ValueError: no target"), "--over peft"),
        ("KeyError: 'labels'", None),
    ],
)
def test_the_next_step_fits_the_kind_of_error(error, step):
    answer = WHY.answer(error)
    assert not answer.near and (step in answer.next_step if step else answer.next_step is None)
