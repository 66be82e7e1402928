"""What the repository claims, held against what it has stored."""

import re

import pytest
from founding import FOUNDING, differences
from packaging.specifiers import SpecifierSet
from rendered import as_document
from support import ROOT

from canitorch.answers.show.records import case_records
from canitorch.site.cases.badge import badge_of
from canitorch.store.folder import Store
from canitorch.subjects.cases.reading import load_cases
from canitorch.subjects.cases.table import Table
from canitorch.subjects.cases.verdicts import FAILING, Status
from canitorch.subjects.operators.reading import OperatorCensus

STORE = ROOT / "reports/results"


@pytest.fixture(scope="module")
def table(matrix):
    return Table(matrix, load_cases(ROOT / "cases"), Store(STORE).read())


@pytest.fixture(scope="module")
def releases(matrix):
    """Those on the default index that have been measured at all: `update` adds a line first."""
    return [
        each.torch
        for each in matrix.releases
        if not each.source and (STORE / f"{each.torch}-cpu.json").exists()
    ]


def statuses(table, check, case, releases):
    return [table.result(case, check, torch, "cpu").verdict.status for torch in releases]


def test_every_check_is_measured_as_its_code_stands(table, releases):
    assert len(releases) >= 53
    stale = {
        case.id
        for case in table.cases
        for check in case.checks
        if not check.reason_not_to_run("cpu")
        and Status.NOT_RUN in statuses(table, check, case, releases)
    }
    assert not stale, "measure them: canitorch run --torch all"


def test_nothing_is_unexpected(table, releases):
    """Where the cases were written. A first run of 0.4, a nightly or a GPU is bound to be news."""
    unexpected = [
        (case.id, check.name, cell.key)
        for cell in table.cells.values()
        if cell.device == "cpu" and cell.torch in releases
        for case in table.cases
        for check in case.checks
        for finding in table.result(case, check, cell.torch, cell.device).findings
        if finding.verdict.unexpected
    ]
    assert unexpected == []


def test_the_founding_answers_hold_on_every_release(table, releases):
    cases = [case for case in table.cases if case.id in FOUNDING]
    results = {
        (check["name"], f"{result['torch']}-{result['device']}"): result
        for case in as_document(case_records(Table(table.matrix, cases, table.stored)))
        for check in case["checks"]
        for result in check["results"]
    }
    assert differences(results, releases) == []


def test_every_case_that_needs_no_gpu_shows_itself(table, releases):
    silent = [
        case.id
        for case in table.cases
        if "cuda" not in case.meta.tags
        and not any(
            {*FAILING, Status.WARNS} & set(statuses(table, check, case, releases))
            for check in case.repros
        )
    ]
    assert silent == []


def test_every_case_tells_its_whole_story(table):
    assert len(table.cases) >= 100
    for case in table.cases:
        assert case.cause and case.meta.sources, case.id
        assert all(check.summary for check in case.checks), case.id
        assert not re.search(r"^\s*(import|from) canitorch", case.source, re.MULTILINE), case.id


def test_only_a_gpu_has_filled_cuda_cells(table):
    for cell in table.cells.values():
        assert all(bool(each.gpu) == (cell.device == "cuda") for each in cell.provenance.values())


def test_no_local_path_is_stored():
    for path in [*STORE.glob("*.json"), *STORE.glob("census/*")]:
        text = path.read_text()
        assert not re.search(r"(?<!caffe2)/(root|home|tmp|work|opt)/", text), path.name


SEVEN_HISTORIES = {
    ("index-put-accumulate-long", "test_long_matrix"): ">=1.2,<1.5",
    ("reciprocal-long", "test_reciprocal"): "<1.8",
    ("comparison-into-byte", "test_lt_into_byte"): "==1.3.*",
    ("smooth-l1-double-target", "test_mixed_dtypes"): "<1.10",
    ("cpu-and-cuda-mixed", "test_state_left_on_cpu"): ">=1",
    ("pack-lengths-on-cuda", "test_cuda_lengths"): ">=1.7",
    ("triu-bfloat16", "test_triu"): ">=1.3,<2.1",  # it skips on 1.2.0: see the census below
}


@pytest.fixture(scope="module")
def hosted(table):
    """A GPU's result takes the place of what ran without one."""
    stored = {key: each for key, each in table.stored.items() if key.device != "cuda"}
    return Table(table.matrix, table.cases, stored)


def without_gpu(table, case, check, torch):
    return table.result(case, check, torch, "cuda").verdict.without_gpu


def test_cuda_s_host_code_gives_the_known_histories(hosted, releases):
    for (name, check), failing in SEVEN_HISTORIES.items():
        (case,) = [each for each in hosted.cases if each.id == name]
        (repro,) = [each for each in case.checks if each.name == check]
        found = [t for t in releases if without_gpu(hosted, case, repro, t).outcome == "raises"]
        assert (name, found) == (name, list(SpecifierSet(failing).filter(releases)))
    calls = OperatorCensus(hosted.matrix, [STORE]).host_calls("torch.triu", "bfloat16")
    refusing = [torch for torch, each in calls.items() if each.status == "fails"]
    assert refusing == list(SpecifierSet(">=1.2,<2.1").filter(releases))


def test_every_check_that_takes_a_device_has_run_without_a_gpu(hosted, releases):
    outcomes = {
        (case.id, check.name, torch): without_gpu(hosted, case, check, torch)
        for case in hosted.cases
        for check in case.checks
        for torch in releases
        if not check.reason_not_to_run("cuda")
    }
    assert [key for key, each in outcomes.items() if not each] == []
    assert [key for key, each in outcomes.items() if "forked subprocess" in each.message] == []


def test_nothing_raises_where_a_thread_shows_it_working(hosted, releases):
    working = [
        (case.id, torch, without_gpu(hosted, case, check, torch).outcome)
        for case in hosted.cases
        for check in case.checks
        for claim in case.claims_about(check)
        for torch in claim.torch
        if claim.device == "cuda" and claim.status not in FAILING and torch in releases
    ]
    assert working and [each for each in working if each[2] == "raises"] == []


def test_a_badge_says_changed_only_of_code_that_still_runs(table):
    def verb(name):
        (case,) = [each for each in table.cases if each.id == name]
        return badge_of(table, case, case.subjects[0])[1].text.split()[1]

    assert (verb("symeig-removed"), verb("zero-grad-sets-none")) == ("fails", "changed")
