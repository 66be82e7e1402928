"""Real libraries beside real torch: their table, `try --with` and `bisect --over`."""

import shutil
import zipfile

import pytest
import yaml
from pytorch_index import made_wheel
from support import OLD, ROOT, canitorch, snapshot

from canitorch.core.matrix.loading import load_matrix
from canitorch.subjects.libraries.reading import LibraryCensus
from canitorch.subjects.packages.names import LibraryNames
from canitorch.subjects.packages.reading import PackageCensus

EINSUM = "import torch\nfrom einops import einsum"
OWN = {
    "einops": {"versions": ">=0.4,<0.6", "use": EINSUM},
    "torchmetrics": {"versions": "==0.11.4"},
}


@pytest.fixture
def own_project(project):
    """A team's own library beside a shipped one."""
    written = yaml.safe_load((project / "matrix.yaml").read_text())
    written["libraries"] = {name: written["libraries"].get(name, {}) | OWN[name] for name in OWN}
    (project / "matrix.yaml").write_text(yaml.safe_dump(written))
    return project


def test_a_team_s_table_is_measured_once_and_agrees_with_the_shipped_one(own_project, matrix):
    def census():
        options = "--table=libraries,libraries_today", "--device=cpu", "--results=own", "--json"
        return canitorch("census", f"--torch={OLD}", *options, cwd=own_project).json

    assert census()["ran"] == 1
    before = snapshot(own_project)
    assert (census()["ran"], snapshot(own_project)) == (0, before)
    own = LibraryCensus(load_matrix(own_project / "matrix.yaml"), [own_project / "own"])
    runs = own.runs("einops", OLD)
    assert {version: run.status for version, run in runs.items()} == {
        "0.4.1": "fails",
        "0.5.0": "works",
    }
    assert "cannot import name 'einsum'" in runs["0.4.1"].message
    assert own.with_newest("einops", "0.5.0")[OLD].works
    shipped = LibraryCensus(matrix, [ROOT / "reports/results"]).runs("torchmetrics", OLD)
    assert own.runs("torchmetrics", OLD) == {"0.11.4": shipped["0.11.4"]}
    assert (shipped["0.11.4"].status, shipped["0.11.4"].declares) == ("fails", ">=1.8.1")


def test_try_takes_the_newest_that_ran(matrix):
    newest = LibraryCensus(matrix, [ROOT / "reports/results"]).installable("accelerate", OLD)[-1]
    use = matrix.libraries["accelerate"].use
    done = canitorch("try", "-c", use, f"--torch={OLD}", "--with=accelerate", "--json")
    assert done.json["packages"][OLD]["accelerate"] == newest


@pytest.mark.slow
def test_bisect_finds_the_version_of_another_package():
    over = f"--torch={OLD}", "--over=einops", "--from=0.3"
    found = canitorch("bisect", "-c", EINSUM, *over, "--json").json
    assert [(e["before"], e["after"], e["kind"]) for e in found["changes"]] == [
        ("0.4.1", "0.5.0", "fix")
    ]
    assert found["over"] == "einops" and len(found["tested"]) <= 5


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        (["--over=einops", "--torch=1.5.1,1.7.0"], "one release of torch"),
        (["--over=torch", "--torch=1.5.1"], "other than torch"),
        (["--over=einops", "--torch=1.5.1", "--from=new"], "is no version"),
        (["--over=einops", "--torch=1.5.1", "--from=99"], "fewer than two versions"),
    ],
)
def test_a_search_that_cannot_be_made(arguments, told):
    assert told in canitorch("bisect", "-c", "pass", *arguments, expect=2).stderr


def test_new_versions_are_read_between_the_stored_ones_and_nothing_is_run(project, tmp_path):
    files, ran = tmp_path / "files", tmp_path / "ran"
    files.mkdir()
    danger = f"open({str(ran)!r}, 'w')\n"

    def publish(version, code):
        wheel = made_wheel(tmp_path, "ours", version)
        with zipfile.ZipFile(wheel, "a") as archive:
            archive.writestr("ours/__init__.py", danger + code)
        wheel.rename(files / wheel.name)

    def census():
        options = "--table=package_wheels", "--device=cpu", "--results=own"
        (tmp_path / "uv.toml").write_text(f"no-index = true\nfind-links = [{str(files)!r}]")
        index = {"UV_CONFIG_FILE": str(tmp_path / "uv.toml")}
        canitorch("census", f"--torch={OLD}", *options, cwd=project, env=index)
        return PackageCensus(load_matrix(project / "matrix.yaml"), [project / "own"])

    written = yaml.safe_load((project / "matrix.yaml").read_text())
    written |= {"libraries": {}, "packages": {"read": ["ours"], "declared": ["built", "source"]}}
    (project / "matrix.yaml").write_text(yaml.safe_dump(written))
    (tmp_path / "source-1.0").mkdir()
    (tmp_path / "source-1.0/setup.py").write_text(danger)
    shutil.make_archive(files / "source-1.0", "gztar", tmp_path, "source-1.0")
    shutil.move(made_wheel(tmp_path, "built", "1.0", requires=["torch>=1.5,<1.6"]), files)
    publish("1.0", "def old(): ...")
    publish("3.0", "def old(): ...")
    first = census()
    assert first.built_for("built", OLD) == ["1.0"] and not first.built_for("built", "1.6.0")
    assert not first.wheel("source", "1.0").has_wheel
    publish("2.0", "def new(): ...")
    names = LibraryNames(census(), "ours")
    assert (names.having("ours.old"), names.having("ours.new")) == (["1.0", "3.0"], ["2.0"])
    assert not ran.exists()
