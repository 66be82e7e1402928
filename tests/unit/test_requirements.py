"""Packaging files as `check` and `try` read them, held against pip, rattler and Poetry."""

from pathlib import Path

import pytest
import rattler
from pip._internal.req.req_file import parse_requirements
from poetry.core.constraints.version import Version, parse_constraint

from canitorch.core.errors import BadInput
from canitorch.source.files import find_sources
from canitorch.source.requirements.pins import of_torch, read_declared
from canitorch.source.requirements.reading import read_declarations
from canitorch.trial.inputs.extra_packages import read_extra_packages

pytestmark = pytest.mark.usefixtures("in_empty_folder")
RELEASES = ["0.4.1", "1.4.0", "1.7.0", "1.7.1", "1.13.1", "2.1.0"]
WHEEL = "https://example.org/cu110/torch-1.7.1%2Bcu110-cp38-cp38-linux_x86_64.whl"
POETRY = "[tool.poetry.dependencies]\n"


def declared_in(files, skipped=None):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    sources = find_sources([Path()]).declarations
    return of_torch(read_declared(sources, [] if skipped is None else skipped))


def admitted(declared):
    return " ".join(filter(declared.admits, RELEASES))


# fmt: off
FORMS = [
    ("requirements.txt", "\ufefftorchvision\r\nTorch >= 1.13  # why\r\n", 2, "1.13.1 2.1.0"),
    ("requirements.txt", "six\r\ntorch==1.4.0\r\n".encode("utf-16"), 2, "1.4.0"),
    ("requirements.txt", "# 依赖\ntorch==1.4.0".encode("gbk"), 2, "1.4.0"),
    ("requirements.txt", "# a \\\ntorch\xa0==1.4.0\t--hash=sha256:0", 2, "1.4.0"),
    ("requirements.txt", "torch>=1.7,\\\n  <1.8 -f https://example.org", 1, "1.7.0 1.7.1"),
    ("requirements.txt", f"six\n{WHEEL}", 2, "1.7.1"),
    ("requirements.txt", f"torch @ {WHEEL}#sha256=0", 1, "1.7.1"),
    ("requirements.txt", "Package    Version\n---- ---\ntorch      1.7.1+cu110", 3, "1.7.1"),
    ("requirements/gpu.txt", "torch==1.7.1+cu110 \\\n  --hash=sha256:0", 1, "1.7.1"),
    ("dev-requirements.txt", "-e .\ntorch-scatter\ntorch", 3, " ".join(RELEASES)),
    ("pyproject.toml", '[project]\nkeywords = ["torch"]\ndependencies = [\n"torch"]', 4,
     " ".join(RELEASES)),
    ("pyproject.toml", '[project]\ndependencies = [\n"torch<1; os_name==\\"nt\\""]', 3, "0.4.1"),
    ("pyproject.toml", '[dependency-groups]\na = [{include-group = "b"}]\nb = [\n"torch>2"]', 4,
     "2.1.0"),
    ("pyproject.toml", POETRY + 'torch = "^1.7.1"', 2, "1.7.1 1.13.1"),
    ("pyproject.toml", POETRY + 'Torch = {version = "~1.7 || >=2"}', 2, "1.7.0 1.7.1 2.1.0"),
    ("pyproject.toml", POETRY + f'six = "*"\ntorch = {{url = "{WHEEL}"}}', 3, "1.7.1"),
    ("pyproject.toml", '\n[tool.poetry.group.gpu.dependencies.torch]\nversion = "2.1"', 2, "2.1.0"),
    ("Pipfile", '[packages]\nsix = "*"\ntorch = {version = "==1.4.0"}', 3, "1.4.0"),
    ("setup.cfg", "[options]\ninstall_requires =\n  six\n  # c\n  torch>=2  # d", 5, "2.1.0"),
    ("setup.py", "NEEDS = ['torch>=2']\nsetup(keywords=['torch'], install_requires=NEEDS + ['x'])",
     1, "2.1.0"),
    ("setup.py", "more = {}\nmore['gpu'] = ['torch>=2']\nsetup(extras_require=more)", 2, "2.1.0"),
    ("uv.lock", 'version = 1\n[[package]]\nname = "six"\nversion = "1.7.0"\n[[package]]\n'
     'name = "torch"\nversion = "1.13.1"', 6, "1.13.1"),
    ("poetry.lock", '[[package]]\nname = "torch"\nversion = "1.4.0"\n[[package]]\nname = "torch"\n'
     'version = "2.1.0+cpu"', 2, "1.4.0 2.1.0"),
    ("pylock.toml", '[[packages]]\nname = "torch"\nversion = "2.1.0"', 2, "2.1.0"),
    ("Pipfile.lock", '{"default": {\n"torch": {"version": "==1.4.0"}}}', 2, "1.4.0"),
    ("Dockerfile", 'ARG V="1.7"\nFROM pytorch/pytorch:${V}-cuda11.0-devel', 2, "1.7.0 1.7.1"),
    ("docker/gpu.Dockerfile", "FROM a\n# pip install torch==2.1.0\nRUN ls && pip3 install \\\r\n"
     " # why\n -f https://example.org 'torch>=1.7,<1.7.1' > log; ls torch", 3, "1.7.0"),
    ("Dockerfile.cpu", "RUN conda install -y -c pytorch pytorch=1.4 cpuonly", 1, "1.4.0"),
    ("a.ipynb", '{"cells": [{"cell_type": "code", "source": "x = 1\\n!pip install torch==1.4.0"}]}',
     "cell 1:2", "1.4.0"),
    ("conda_list.txt", "@EXPLICIT\nhttps://example.org/a/pytorch-1.4.0-py36_1.tar.bz2", 2, "1.4.0"),
    ("requirements.txt", "six=1.15.0=py_0\npytorch=1.7.1=py3.8_0", 2, "1.7.1"),
    ("spec-file.txt", "numpy=1.21\npytorch=1.7", 2, "1.7.0 1.7.1"),
    ("conda.txt", "# Name Version\npytorch   1.13.1   py3.9_0  pytorch", 2, "1.13.1"),
    ("environment.yml", "dependencies:\n- pytorch::pytorch=1.7", 2, "1.7.0 1.7.1"),
    ("environment.yml", "dependencies:\n- pytorch-cpu=1.4.0=py3.7_0".encode("utf-16"), 2, "1.4.0"),
    ("envs/ours.yaml", "dependencies:\n- pytorch-cuda=11\n- pip:\n  - torch>2", 4, "2.1.0"),
    ("environment.yml", "dependencies:\n- pip:\n  - --pre\n  - torch>2 -f https://example.org", 4,
     "2.1.0"),
]
# fmt: on


@pytest.mark.parametrize(("name", "content", "line", "releases"), FORMS)
def test_each_form_gives_its_line_and_its_releases(name, content, line, releases):
    skipped = []
    [declared] = declared_in({name: content}, skipped)
    assert (str(declared.place), admitted(declared), skipped) == (f"{name}:{line}", releases, [])


def test_a_requirements_file_gives_what_pip_reads():
    Path("more.txt").write_text("einops[all]>=0.3 ; python_version >= '3.7'\n")
    text = "# c \\\nsix==1.16.0 \\\n --hash=sha256:0 \\\n --hash=sha256:1\n  # via x\n"
    text += "num\\\npy<2 # old\n--requirement=more.txt\nx @ https://example.org/x.zip#egg=x\n"
    Path("r.txt").write_text(text, "utf-16")
    from_pip = [each.requirement.strip() for each in parse_requirements("r.txt", session=None)]
    assert len(from_pip) == 4
    assert [each.text for each in read_declarations(Path("r.txt")).dependencies] == from_pip
    assert len(read_extra_packages(None, [], [Path("r.txt")]).requirements) == 4


@pytest.mark.parametrize(
    "spec",
    [
        *(" 1.7", "=1.7", "==1.7", " 1.7.*", "=1.7*", "=1.7=py3*", "~=1.7.0", "!=1.7.*", " >= 1.7"),
        *(
            "[build=*cuda*]",
            "[version='>=1.7,<2',build=*cuda*]",
            "=*=*cuda*",
            ">=1.13|1.4",
            ">=1.7.*",
        ),
    ],
)
def test_a_conda_spec_admits_what_conda_does(spec):
    [declared] = declared_in({"environment.yml": f'dependencies:\n- "pytorch{spec}"'})
    matches = rattler.VersionSpec(rattler.MatchSpec(f"pytorch{spec}").version or "*").matches
    assert admitted(declared).split() == [t for t in RELEASES if matches(rattler.Version(t))] != []


@pytest.mark.parametrize(
    "constraint",
    ["^0.4.1", "^0.4", "1.4 | 1.7", ">=1.4 <2", "~1", "~1.7", "1.7.*", "!=1.7.*", "!=1.7,>1", "*"],
)
def test_a_poetry_constraint_admits_what_poetry_does(constraint):
    [declared] = declared_in({"pyproject.toml": f'{POETRY}torch = "{constraint}"'})
    allows = parse_constraint(constraint).allows
    assert admitted(declared).split() == [t for t in RELEASES if allows(Version.parse(t))] != []


def test_an_included_file_is_read_once_whatever_its_name():
    files = {"environment.yml": "dependencies:\n- pip:\n  - -r file:lists/a.pip"}
    files |= {"requirements.txt": "-r lists/a.pip", "lists/a.pip": "-r a.pip\ntorch==1.4"}
    assert [str(each.place) for each in declared_in(files)] == ["lists/a.pip:2"]


def test_pins_conflict_across_includes_but_not_across_groups(check):
    files = {"requirements.txt": "-r base.in\ntorchvision==0.16.2", "base.in": "torch==2.2.2"}
    assert len(check(files).conflicts) == 1
    groups = '[dependency-groups]\nold = ["torch==2.2.2"]\nvision = ["torchvision==0.16.2"]\n'
    assert check({"pyproject.toml": groups}).conflicts == []
    always = '[project]\ndependencies = ["torch>=2.2"]\n'
    answer = check({"pyproject.toml": always + groups})
    assert [[place.line for place in each.places] for each in answer.conflicts] == [[2, 5]]
    assert [each.text for each in answer.declared] == ["torch>=2.2"]


@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        ("requirements.txt", "torch=1.4", "line 1: 'torch=1.4' is no requirement"),
        ("requirements.txt", "six\n-r gone.txt", "line 2: gone.txt is no file"),
        ("requirements.txt", "torch".encode("utf-16-le"), "is no requirement"),
        ("pyproject.toml", "[project", "Expected ']'"),
        ("pyproject.toml", POETRY + 'torch = "newest!"', "line 2: 'torch newest!'"),
        ("setup.cfg", "no section", "no section headers"),
        ("environment.yml", "dependencies: [", "line 2"),
        ("environment.yml", "dependencies:\n- pytorch=>1.4", "line 2: 'pytorch=>1.4'"),
    ],
)
def test_what_cannot_be_read_is_named(name, text, reason):
    skipped = []
    assert declared_in({name: text}, skipped) == []
    assert [each.path for each in skipped] == [name]
    assert reason in skipped[0].reason


@pytest.mark.parametrize(
    "files",
    [
        {"requirements.txt": "torch==1.4; python_version<'3.8'\ntorch==2.1; os_name=='nt'"},
        {
            "pyproject.toml": POETRY
            + 'torch = [{version = "1.4", python = "<3.8"}, {version = "2.1", python = "^3.8"}]'
        },
    ],
)
def test_pins_for_several_pythons_are_choices(check, files):
    assert check(files).written_for.releases == ["1.4.0", "2.1.0"]


def test_a_mistake_costs_only_its_line():
    [declared] = declared_in({"requirements.txt": "numpy=1\nsix >\ntorch==1.4"})
    assert admitted(declared) == "1.4.0"


def test_try_takes_nothing_of_conda_for_pips():
    Path("environment.yml").write_text("dependencies:\n- python=3.7\n- mkl=2020")
    with pytest.raises(BadInput, match=r"environment.yml:3: a cell cannot install conda's"):
        read_extra_packages(None, [], [Path("environment.yml")])


def test_a_constraint_limits_a_version_and_asks_for_nothing():
    files = {
        "requirements.txt": "-c limits.txt\nsix",
        "limits.txt": "torch==1.4.0\nsix<1.16\nrich<9",
    }
    assert [admitted(each) for each in declared_in(files)] == ["1.4.0"]
    extras = read_extra_packages(None, [], [Path("requirements.txt")])
    assert (list(map(str, extras.requirements)), extras.limits) == (["six"], ["six<1.16", "rich<9"])
