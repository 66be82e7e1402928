"""What `stack` and `try` make of the shipped table of libraries."""

import pytest
from packaging.requirements import Requirement
from rendered import as_document
from settled import settled_project
from support import canitorch

from canitorch.answers.census import load_census
from canitorch.answers.stack.answer import stack_answer
from canitorch.answers.stack.questions import read_question
from canitorch.core.errors import BadInput
from canitorch.core.matrix.loading import parse_matrix
from canitorch.subjects.libraries.reading import LibraryCensus
from canitorch.trial.inputs.extra_packages import read_extra_packages

CENSUS = load_census(settled_project())
TABLE, MATRIX = CENSUS.libraries, CENSUS.matrix


def fits(releases, *packages, platform=None, gpu=None):
    question = read_question(CENSUS, [releases], None, platform, gpu, packages)
    return as_document(stack_answer(question))["releases"]


def test_every_library_was_run_with_the_matrix_s_use():
    runs = {
        n: [r for t in TABLE.releases for r in TABLE.runs(n, t).values()] for n in MATRIX.libraries
    }
    assert len(runs) >= 12 and all(any(r.status == "works" for r in e) for e in runs.values())
    assert sum(not each.is_gap for own in runs.values() for each in own) >= 4000
    assert all(each.message for own in runs.values() for each in own if each.status != "works")


@pytest.mark.parametrize(
    ("library", "works", "fails"),
    [
        ("transformers 4.49.0", ["1.13.1", "2.0.1"], []),
        ("transformers 4.50.3", ["2.1.2"], ["1.13.1", "2.0.1"]),
        ("transformers 4.55.4", ["2.1.2", "2.2.2"], []),
        ("diffusers 0.35.2", ["2.2.2", "2.3.1", "2.4.1"], ["2.0.1"]),
        ("timm 0.3.4", ["1.7.1", "1.8.1"], ["1.9.1"]),
    ],
)
def test_the_bounds_that_were_measured_without_canitorch(library, works, fails):
    name, version = library.split()
    found = {torch: TABLE.runs(name, torch)[version].status for torch in works + fails}
    assert found == dict.fromkeys(works, "works") | dict.fromkeys(fails, "fails")


def test_the_newest_that_ran_is_taken_whatever_it_declares():
    (fit,) = fits("1.13.1", "transformers")
    assert fit["install"] == 'pip install torch==1.13.1 transformers==4.49.0 "numpy<2"'
    assert "4.50.3" in fit["libraries"]["transformers"]["fails"]
    assert TABLE.runs("transformers", "1.13.1")["4.49.0"].declares == ">=2.0"


def test_no_command_names_a_version_that_an_installer_would_refuse():
    refused = [
        (name, torch)
        for name in MATRIX.libraries
        for torch in TABLE.releases
        if TABLE.with_status(name, torch, "works")[-1:] != TABLE.installable(name, torch)[-1:]
    ]
    assert refused
    for name, torch in refused:
        for version in TABLE.installable(name, torch):
            run = TABLE.runs(name, torch)[version]
            assert not run.insists or torch in Requirement(f"torch{run.declares}").specifier


def test_a_dependency_that_breaks_it_today_is_held_back():
    (fit,) = fits("2.0.1", "diffusers==0.25.1")
    assert "diffusers==0.25.1 huggingface-hub==0.20.3 " in fit["install"]


def test_a_dependency_that_is_too_new_for_this_torch_is_held_back():
    assert " transformers==4.41." in fits("2.1.2", "sentence-transformers==3.0.1")[0]["install"]
    assert " transformers==" not in fits("2.16.0", "peft")[0]["install"]


def test_a_dependency_that_it_forgot_to_declare_is_added():
    (fit,) = fits("2.3.1", "accelerate==0.4.0")
    assert "accelerate==0.4.0 packaging" in fit["install"]
    assert " packaging" in fits("2.1.2", "torch-geometric==2.6.1")[0]["install"]


def test_two_libraries_narrow_the_releases():
    both = [each["torch"] for each in fits("<=2.16.0", "diffusers==0.32.2", "PEFT")]
    assert (both[0], both[-1]) == ("2.1.2", "2.16.0") and "2.1.1" not in both


def test_a_library_is_not_asked_of_pytorch_s_index():
    (fit,) = fits("2.3.1", "timm", platform="windows", gpu="RTX 4090")
    first, then = fit["install"].split("\n")
    assert "torchvision==0.18.1 --index-url" in first and "timm" not in first
    assert "torch==2.3.1 timm==" in then and "index" not in then


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        ("2.1.0 --with timm", "No library was run beside torch 2.1.0. They were beside 2.1.2."),
        ("--with diffusers==0.31.9", "was not run. The nearest that were: 0.31.0, 0.32.0."),
        ("2.0.1 --with diffusers==0.35.2", "'float8_e4m3fn' The newest that ran there is 0.31.0."),
        ("1.3.1 --with transformers==4.49.0", "not run beside 1.3.1: it needs a newer Python"),
    ],
)
def test_what_was_not_run_or_failed_is_named_as_that(arguments, told):
    assert told in " ".join(canitorch("stack", *arguments.split(), expect=1).stdout.split())


def test_an_unknown_library_points_to_a_search():
    assert "--over einops" in canitorch("stack", "--with=einops", expect=2).stderr


@pytest.mark.parametrize(
    ("asked", "options", "taken"),
    [
        ("transformers", {}, "transformers==4.49.0"),
        ("transformers<4.41", {}, "transformers==4.40.2"),
        ("transformers==4.50.3", {}, None),
        ("transformers", {"as_of": "release"}, None),
        ("transformers", {"python": "3.9"}, "transformers==4.49.0"),
        ("transformers", {"python": "3.8"}, "transformers==4.46.3"),
    ],
)
def test_try_takes_the_newest_that_ran_unless_the_user_chose(asked, options, taken):
    extras = read_extra_packages(options.get("python"), [asked], [], options.get("as_of"))
    chosen = extras.with_libraries(MATRIX.cell("1.13.1", "cpu"), TABLE).requirements
    assert [str(each) for each in chosen if each.name == "transformers"] == [
        asked,
        *filter(None, [taken]),
    ]


def test_a_run_of_another_use_counts_as_none():
    changed = {"timm": MATRIX.libraries["timm"].model_copy(update={"use": "import timm"})}
    other = LibraryCensus(MATRIX.model_copy(update={"libraries": changed}), CENSUS.stores)
    assert TABLE.runs("timm", "2.1.2") and not other.runs("timm", "2.1.2")


@pytest.mark.parametrize(
    ("entry", "told"),
    [("My_Lib: {use: pass}", "like my-lib"), ("a: {use: 'def'}", "is no Python"), ("a: {}", "use")],
)
def test_a_faulty_entry_is_named(entry, told):
    head = "pins: {a: [pytest]}\nreleases: [{torch: 1.5.1, python: '3.7', pins: a}]\n"
    with pytest.raises(BadInput, match=told):
        parse_matrix(f"{head}libraries: {{{entry}}}", "matrix.yaml")


@pytest.mark.parametrize(
    ("pins", "conflicts"),
    [
        ("torch==2.0.1 transformers==4.50.3", True),
        ("torch==2.0.1 transformers==4.49.0", False),
        ("torch==2.0.1 transformers>=4.49", False),
        ("torch==2.0.0 transformers==4.50.3", False),  # that patch was not run
        ("torch==2.0.1 torchmetrics==0.5.1", False),  # it fails everywhere, for want of tqdm
    ],
)
def test_check_finds_a_pinned_library_that_failed_beside_the_pinned_torch(check, pins, conflicts):
    files = {"a.py": "import torch", "requirements.txt": pins.replace(" ", "\n")}
    found = [each.summary for each in check(files).conflicts]
    assert ["4.50.3 fails beside torch 1.7.1\u20132.0.1" in each for each in found] == (
        [True] if conflicts else []
    )


def test_a_pair_runs_on_another_python_where_the_cell_s_does_not_admit_it():
    assert TABLE.python_for("transformers", "4.30.2", "1.10.2") == "3.7"
    assert TABLE.python_for("transformers", "4.40.2", "1.10.2") == "3.9"
    assert TABLE.python_for("transformers", "3.5.1", "1.13.1") == "3.7"


def test_a_library_that_imports_triton_meets_that_of_its_torch():
    assert "triton.ops" in TABLE.runs("bitsandbytes", "2.6.0")["0.42.0"].message
    assert TABLE.runs("bitsandbytes", "2.5.1")["0.42.0"].status == "works"


def test_a_version_that_needs_a_newer_python_is_passed_over():
    (fit,) = stack_answer(read_question(CENSUS, ["1.12.1"], "3.7", None, None, ["kornia"])).releases
    assert "kornia==0.6.12" in fit.install and "0.7.4 ran too" in fit.remarks[0]
