"""`census` on real torch, and `api`."""

import json
import subprocess
import sys

import pytest
from support import OLD, ROOT, canitorch, environment_python, snapshot, write_case

from canitorch.probe.values.outcome import difference
from canitorch.store.census.reading import TableReader
from canitorch.subjects.names.reading import NameCensus
from canitorch.subjects.values.model import VALUES

BATCH = """
import json, os
from canitorch.probe.census.batches import run_batch
harm = []
def measure(entry):
    if entry == "crash" or (entry == "victim" and harm):
        os.abort()
    harm.extend([entry] if entry in ("corrupt", "sticky") else [])
    return {"status": "fails" if "sticky" in harm else "works"}
entries = ["a", "crash", "corrupt", "victim", "sticky", "b"]
print(json.dumps(run_batch(entries, measure, is_sound=lambda: "sticky" not in harm)))
"""


def test_a_crash_or_a_sticky_error_costs_only_its_own_entry():
    output = subprocess.run([sys.executable, "-c", BATCH], capture_output=True, check=True).stdout
    statuses = [each["status"] for each in json.loads(output)]
    assert statuses == ["works", "crash", "works", "works", "fails", "works"]


def assert_same_values(matrix, project):
    """Of what is not said to depend on the CPU. This machine's may be another."""
    fresh, shipped = (TableReader(VALUES, [r / "reports/results"], matrix) for r in (project, ROOT))
    keys = [key for key in fresh.find("returns") if " seeded " not in key][::10]
    pairs = {key: (fresh.row(key)[OLD], shipped.row(key)[OLD]) for key in keys}
    steady = {key: p for key, p in pairs.items() if p[1] and not (p[1].forced or p[1].varies)}
    assert len(steady) > 1500
    assert [k for k, (a, b) in steady.items() if difference(a.returns, b.returns, k)] == []


def test_a_census_agrees_with_the_committed_one_and_is_not_taken_twice(project, matrix):
    command = ("census", "--torch", OLD, "--device", "cpu", "--json")
    assert canitorch(*command, cwd=project).json["ran"] == 1
    stored = snapshot(project)
    again = canitorch(*command, cwd=project).json
    assert (again["ran"], again["reused"]) == (0, 1)
    assert snapshot(project) == stored

    fresh, shipped = (NameCensus(matrix, [root / "reports/results"]) for root in (project, ROOT))
    names = [name for name in fresh.public_names() if name.count(".") <= 2]
    assert len(names) > 1000
    assert_same_values(matrix, project)
    assert [name for name in names if fresh.lookup(name, OLD) != shipped.lookup(name, OLD)] == []
    answer = canitorch("api", "torch.mm", "--json", "--results=reports/results", cwd=project).json
    assert (works_on(answer, "float32"), works_on(answer, "float16")) == ([OLD], [])
    assert answer["unmeasured"] == [torch for torch in matrix.names if torch != OLD]


def works_on(answer, dtype):
    calls = [
        each for each in answer["calls"] if (each["dtype"], each["status"]) == (dtype, "works")
    ]
    return [torch for each in calls for torch in each["releases"]]


@pytest.mark.slow
def test_a_bundle_takes_the_census_too(project):
    write_case(project, "bug", "def test_a(): pass")
    canitorch("bundle", "--census", cwd=project)
    subprocess.run([environment_python(OLD), "canitorch-bundle.pyz"], cwd=project, check=True)
    assert canitorch("merge", "canitorch-result.json", "--json", cwd=project).json["census_changed"]
    dtypes = ("api", "torch.mm", "--json", "--results=reports/results")
    assert works_on(canitorch(*dtypes, cwd=project).json, "float32") == [OLD]


def test_api_answers_outside_a_project(tmp_path):
    printed = canitorch("api", "F.gelu", cwd=tmp_path).stdout
    assert all(word in printed for word in ("torch.nn.functional.gelu", "approximate", "bfloat16"))


def test_api_says_nothing_of_a_release_that_no_gpu_has_run():
    answer = canitorch("api", "torch.mm", "--device", "cuda", "--json").json
    assert answer["device"] == "cuda"
    assert OLD in answer["unmeasured"] and OLD not in answer["releases"]


def test_api_without_a_census_or_a_name_names_the_next_step(project):
    empty = canitorch("api", "torch.mm", "--results=cases", cwd=project, expect=2)
    assert "canitorch census" in empty.stderr
    assert "Write it like" in canitorch("api", "a b\x1b[31m", expect=2).stderr
