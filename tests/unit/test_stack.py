"""`stack`, on the shipped tables."""

import re

import pytest
from packaging.specifiers import SpecifierSet
from rendered import as_document
from settled import settled_project
from support import ROOT, canitorch

from canitorch.answers.census import load_census
from canitorch.answers.stack.answer import stack_answer
from canitorch.answers.stack.fitting import conflict_in_words
from canitorch.answers.stack.questions import read_question
from canitorch.core.errors import BadInput
from canitorch.probe.symbols import is_tracked
from canitorch.subjects.installs.architectures import kernels_for, oldest_driver
from canitorch.subjects.installs.gpu_names import parse_card
from canitorch.subjects.installs.stacks import releases_in, stacks_of

CENSUS = load_census(settled_project())
TABLES = CENSUS.installs
RELEASES = [each for each in stacks_of(TABLES) if each.torch in SpecifierSet("<=2.16.0")]


def ask(*releases, python=None, platform=None, gpu=None, packages=(), driver=None):
    return read_question(CENSUS, releases or ["<=2.16.0"], python, platform, gpu, packages, driver)


def plain(releases):
    return str(releases_in(releases)).replace("\N{EN DASH}", "-")


@pytest.mark.parametrize(
    ("names", "capability"),
    [
        (["RTX 5090", "rtx5090", "5090", "sm_120", "12.0", "NVIDIA GeForce RTX 5070 Ti"], "12.0"),
        (["gtx 1080 ti", "GTX1080Ti", "1080ti", "Titan Xp", "Tesla P40", "6,1"], "6.1"),
        (["A100", "a100-sxm4-80gb", "NVIDIA A100 80GB PCIe", "compute_80"], "8.0"),
        (["sm_86", "8.6", "SM86", "A10G", "RTX A6000", "rtx 3060 laptop gpu", "RTX 2050"], "8.6"),
        (["RTX 6000 Ada", "L40S", "4090", "RTX 4000 SFF Ada", "RTX 2000E Ada", "L4"], "8.9"),
        (["RTX 6000 Pro", "RTX PRO 4000 Blackwell", "RTX PRO 6000 Max-Q", "RTX 5050"], "12.0"),
        (["GB10", "DGX Spark", "sm_121"], "12.1"),
        (["GB300", "B300"], "10.3"),
        (["Jetson AGX Orin", "Jetson Orin Nano", "Orin NX"], "8.7"),
        (["Jetson Nano", "Jetson TX1"], "5.3"),
        (["Quadro P620", "Quadro P5200", "MX150", "GT 1030", "Tesla P4"], "6.1"),
        (["Quadro M4000", "GTX Titan X", "GTX 970M", "Tesla M60"], "5.2"),
        (["Quadro K2200", "Quadro M2000M", "GTX 750 Ti", "940MX"], "5.0"),
        (["Tesla K40", "Quadro K6000", "GTX 780 Ti", "GTX Titan Black"], "3.5"),
        (["Quadro K4200", "GTX 680", "GTX 780M", "Tesla K10"], "3.0"),
        (["Radeon RX 7900", "AMD", "MI300X"], "rocm"),
        (["Apple M2", "mps", "M3 Max"], "mps"),
        (["Quadro RTX 6000", "Quadro RTX 5000", "Tesla T4", "GTX 1660 Super"], "7.5"),
        (["H100 NVL", "GH200", "sm_90a"], "9.0"),
        (["Tesla V100-SXM2-16GB", "TITAN V"], "7.0"),
        (["GTX 960M"], "5.0"),
    ],
)
def test_a_gpu_as_people_name_it(names, capability):
    assert {name: parse_card(name).capability for name in names} == dict.fromkeys(names, capability)


@pytest.mark.parametrize(
    ("names", "told"),
    [
        (["", "RTX", "8", "Voodoo 2"], "no GPU that is known"),
        (["11.8", "12.1", "12.4", "11.0", "cu118", "CUDA 12.0"], "a version of CUDA"),
        (["RTX 4000", "RTX 6000", "Titan X", "M4", "GT 730"], "several GPUs"),
    ],
)
def test_an_unknown_or_ambiguous_gpu_is_not_guessed(names, told):
    for name in names:
        with pytest.raises(BadInput, match=told):
            parse_card(name)


@pytest.mark.parametrize(
    ("cuda", "linux", "windows"), [(101, "418.39", "418.96"), (102, "440.33", "441.22")]
)
def test_the_oldest_drivers_are_nvidia_s(cuda, linux, windows):
    assert (oldest_driver(cuda), oldest_driver(cuda, on_windows=True)) == (linux, windows)


def test_sm_35_left_the_builds_after_1_3_0():
    assert plain(list(ask(gpu="Tesla K40").builds)) == "1.0.0-1.3.0"


@pytest.mark.parametrize("release", ["1.11.0", "1.12.1"])
def test_windows_is_not_sent_to_a_cuda_10_2_that_was_never_built(release):
    assert not ask(release, platform="windows", gpu="GTX 1080", driver="442.19").builds


def test_grace_gets_arm_s_builds_and_a_jetson_is_sent_to_nvidia():
    assert plain(ask(gpu="GH200").fitting) == "2.6.0-2.16.0"
    assert "JetPack" in canitorch("stack", "--gpu=Jetson Orin Nano", expect=1).stdout


def test_a_gpu_is_taken_to_be_in_this_machine_if_it_can_be():
    def platform(gpu, own):
        return read_question(
            CENSUS, [], None, None, gpu, [], own_platform=own
        ).setup.likely_platform

    assert platform("RTX 4090", "windows-amd64") == "windows-amd64"
    assert platform("RTX 4090", "macos-arm64") == "linux-x86_64"


def test_the_default_wheel_for_windows_is_said_to_have_no_cuda():
    for wishes in ({}, {"platform": "windows"}):
        assert "has no CUDA" in stack_answer(ask("2.1", **wishes)).releases[0].remarks[0]


def test_older_kernels_run_on_a_newer_card_of_the_same_major_version():
    built = ["sm_60", "sm_80", "sm_86", "sm_90a", "compute_86"]
    found = [
        kernels_for(built, each) for each in ("6.1", "7.5", "8.0", "8.9", "9.0", "9.1", "12.0")
    ]
    assert found == ["sm_60", None, "sm_80", "sm_86", "sm_90a", None, None]


@pytest.mark.parametrize(
    ("wishes", "expected"),
    [
        ({"gpu": "RTX 5090"}, "2.8.0-2.16.0"),
        ({"gpu": "gtx 1080 ti"}, "1.0.0-2.7.1"),
        ({"gpu": "T4"}, "1.0.0-2.16.0"),
        ({"python": "3.6"}, "1.0.0-1.10.2"),
        ({"python": "3.12.4"}, "2.2.0-2.16.0"),
        ({"python": "3.11", "platform": "macos-x86_64"}, "2.0.0-2.2.2"),
        ({"python": "3.8", "gpu": "H100"}, "2.1.0-2.4.1"),
        ({"packages": ["numpy>=2"]}, "2.3.0-2.16.0"),
        ({"packages": ["torchvision==0.16.2+cu118"]}, "2.1.2"),
    ],
)
def test_the_releases_that_fit(wishes, expected):
    assert plain(ask(**wishes).fitting) == expected


def test_the_table_in_the_manual_is_that_of_the_builds():
    rows = re.findall(
        r"^\|.*\(([\d.]+)\) \| (.*) \|$", (ROOT / "docs/reference/gpu.md").read_text(), re.M
    )
    assert len(rows) > 5 and rows == [
        (gpu, str(releases_in(ask(gpu=gpu).fitting))) for gpu, _ in rows
    ]


def test_another_build_is_reported_and_never_listed_as_fitting():
    document = as_document(stack_answer(ask(gpu="RTX 5090")))
    assert [(each["torch"], each["flavour"]) for each in document["reported"]] == [
        ("2.7.0", "cu128"),
        ("2.7.1", "cu128"),
    ]
    assert all(each["source"] for each in document["reported"])
    assert {each["flavour"] for each in document["releases"]} == {None}


def test_a_gpu_on_windows_needs_pytorch_s_own_index():
    question = ask("2.1", platform="Windows", gpu="4090")
    assert question.install(question.builds[question.fitting[0]]).endswith("/cu121")


def test_the_two_wishes_that_conflict_are_named():
    question = ask(python="3.8", platform="linux", gpu="RTX 5090")
    assert [each.label for each in question.conflicting] == ["Python 3.8", "RTX 5090 (sm_120)"]
    assert "Python 3.8 needs torch 1.4.0" in conflict_in_words(RELEASES, question.conflicting)
    assert canitorch("stack", "1.12", "--python-version=3.12", expect=1).stdout.count("\n") == 1


def test_what_goes_with_a_release():
    (release,) = canitorch("stack", "torch==1.12", "--json").json["releases"]
    wanted = {
        "torch": "1.12.1",
        "pythons": ["3.7", "3.8", "3.9", "3.10"],
        "cuda": "10.2",
        "architectures": ["sm_37", "sm_50", "sm_60", "sm_70"],
        "numpy2": False,
        "companions": {"torchvision": ["0.13.1"], "torchaudio": ["0.12.1"]},
        "install": 'pip install torch==1.12.1 "numpy<2"',
    }
    assert wanted.items() <= release.items()


def test_the_command_for_1_10_brings_the_setuptools_that_it_imports():
    (release,) = canitorch("stack", "1.10", "--json").json["releases"]
    assert '"setuptools<70"' in release["install"]


@pytest.mark.parametrize(
    "arguments",
    [["--python-version=2.7"], ["--platform=amiga"], ["9.9"], ["0.4.1"], ["--with=scipy"]],
)
def test_bad_input_is_named(arguments):
    assert "bug" not in canitorch("stack", *arguments, expect=2).stderr


def test_every_release_has_every_table():
    assert len(RELEASES) == 53
    for each in RELEASES:
        assert each.build.architectures and each.takes_numpy(1), each.torch
        assert set(each.companion("torchvision")) <= set(TABLES.pairings("torchvision", each.torch))
        assert each.companion("torchvision"), each.torch
        declared = next(r.cuda for r in TABLES.matrix.releases if r.torch == each.torch)
        assert declared in (None, each.cuda), each.torch
        if each.torch.startswith("2."):
            assert each.compiles_on(), each.torch


def test_the_boundaries_that_were_measured_without_canitorch():
    def where(holds):
        return plain([each for each in RELEASES if holds(each)])

    assert where(lambda each: each.build.cudnn == "9.10.2") == "2.8.0-2.10.0"
    assert where(lambda each: each.build.cxx11_abi) == "2.7.0-2.16.0"
    assert where(lambda each: TABLES.with_header("THC/THC.h")[each.torch]) == "1.0.0-1.10.2"
    assert where(lambda each: "sm_90" in each.build.architectures) == "2.1.0-2.16.0"
    assert where(lambda each: each.takes_numpy(2) is False) == "1.7.1-2.2.2"
    on_312 = {each.torch: each.compiles_on().get("3.12") for each in RELEASES}
    assert (on_312["2.3.1"], on_312["2.4.1"]) == (False, True)


def test_only_symbols_that_an_extension_may_need_are_tracked():
    wanted = ["_ZN3c104cuda9SetDeviceEi", "_ZNK2at6Tensor6deviceEv", "THPVariableClass"]
    others = ["mkl_blas_sgemm", "_ZN2at10redispatch3addEv", "_ZNSt6vectorIiE5clearEv"]
    assert [each for each in wanted + others if is_tracked(each)] == wanted
