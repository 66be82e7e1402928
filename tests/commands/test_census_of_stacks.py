"""The tables of what goes with a release, taken afresh and held against the shipped ones."""

import shutil

import pytest
from support import OLD, ROOT, canitorch, snapshot

pytestmark = pytest.mark.slow

TABLES = "--table=wheels,builds,headers,symbols,pairings,names,companion_names"


def test_a_fresh_census_agrees_with_the_shipped_one(project):
    census = ["census", f"--torch={OLD}", "--device=cpu", TABLES, "--results=own", "--json"]
    assert canitorch(*census, cwd=project).json["changed"]
    fresh = canitorch("stack", "--json", "--results=own", cwd=project).json["releases"]
    assert fresh == canitorch("stack", OLD, "--json").json["releases"]
    name = ["api", "torchvision.ops.nms", "--json", "--results=own"]
    assert canitorch(*name, cwd=project).json["versions"] == {OLD: "0.6.1"}
    before = snapshot(project)
    assert canitorch(*census, cwd=project).json["ran"] == 0
    assert snapshot(project) == before


def test_a_mismatched_pair_is_really_run(project):
    (project / "own/census").mkdir(parents=True)
    shutil.copy(ROOT / "reports/results/census/wheels.jsonl", project / "own/census")
    options = [f"--torch={OLD}", "--device=cpu", "--results=own"]
    canitorch("census", "--table=pairings", *options, cwd=project)
    assert (
        "No such operator torchvision::nms" in (project / "own/census/pairings.jsonl").read_text()
    )


def test_an_unknown_table_is_named():
    assert "wheels" in canitorch("census", "--table=wheel", expect=2).stderr
