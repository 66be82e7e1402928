"""Over the whole catalogue: advice follows from what was measured, and a fix is code to paste."""

import gzip
import json
import re
import shutil
import zlib
from base64 import b64decode
from collections import Counter

import pytest
from packaging.specifiers import SpecifierSet
from settled import settled_project
from support import ROOT, canitorch

from canitorch.answers.fixes.remedy import remedy_for
from canitorch.subjects.cases.history import History
from canitorch.subjects.cases.loading import load_table
from canitorch.subjects.cases.model import matches
from canitorch.subjects.cases.snippets import key_lines, script_of
from canitorch.subjects.cases.verdicts import WORKING, Status, message_of

RANGE = re.compile(r"(\d+\.\d+\.\d+)(?:\u2013|\\+u2013)(\d+\.\d+\.\d+)")
SPECIFIER = re.compile(r"torch((?:[<>=!]=[\d.*]*[\d*],?)+)")
SCAFFOLDING = re.compile(r"\b(pytest|assert|meta|RELEASE)\b|# show")
WORDED_OTHERWISE_ELSEWHERE = {
    "clamp-long-float-bound": "Windows",
}
LONGER = {"test_workaround_linear_function": 19, "test_workaround_allow_array": 12}
SPARSE = ["1.5.0", "1.5.1", "1.8.1", "2.16.0"]


@pytest.fixture(scope="module")
def table():
    return load_table(settled_project())


@pytest.fixture(scope="module")
def remedies(table):
    return [(case, remedy_for(table, case, repro)) for case in table.cases for repro in case.repros]


def test_every_check_shows_a_few_marked_lines_with_no_scaffolding(table):
    for case in table.cases:
        helpers = re.findall(r"^def (?!test_)(\w+)", case.source, re.MULTILINE)
        for check in case.checks:
            lines = key_lines(case, check)
            assert not SCAFFOLDING.search(lines), (case.id, check.name)
            assert 0 < len(lines.splitlines()) <= LONGER.get(check.name, 8), (case.id, check.name)
            called = [each for each in helpers if re.search(rf"(?<![\w.]){each}\b", lines)]
            assert all(f"def {each}" in lines for each in called), (case.id, check.name)
            assert "pytest" not in script_of(case, check), (case.id, check.name)
        assert case.source.count("# show") >= 2 or not case.workarounds, case.id


def test_every_repro_has_a_kind_and_a_fix_that_differs_from_it(remedies):
    for case, remedy in remedies:
        assert remedy.repro.change, case.id
        assert remedy.best or remedy.repro.no_workaround, (case.id, remedy.repro.name)
        assert remedy.code not in [each.code for each in remedy.workarounds], case.id


def test_the_first_fix_has_no_condition_if_any_has_none_and_is_verified_unless_it_needs_a_gpu(
    remedies,
):
    for case, remedy in remedies:
        if remedy.best:
            assert not remedy.best.only_if or all(
                each.only_if or not each.releases & remedy.needed for each in remedy.workarounds
            ), case.id
            assert (
                remedy.is_verified
                or next(c for c in case.checks if c.name == remedy.best.name).device == "cuda"
            ), case.id


def test_only_a_bug_is_called_wrong_and_any_other_difference_gives_both_values(table, remedies):
    labels = Counter()
    for case, remedy in remedies:
        history = History(table, case, remedy.repro, "cpu")
        for verdict in history.verdicts.values():
            if verdict.status is Status.WRONG:
                labels[remedy.repro.change, verdict.label, bool(history.gives(verdict))] += 1
    assert set(labels) == {
        ("bug", "wrong", False),
        ("deliberate", "changed", True),
        ("limitation", "differs", True),
        ("misuse", "differs", True),
    }


def test_a_repro_that_the_cpu_can_run_lists_only_failures_that_it_gave_or_a_thread_claims(table):
    untested = []
    for case in table.cases:
        for repro in (each for each in case.repros if each.device != "cuda"):
            seen = [claim.message or "" for claim in case.claims_about(repro)]
            for result in table.results(case, repro, "cpu").values():
                for each in (o for found in result.findings for o in found.record.observations):
                    seen += [
                        message_of(each),
                        *(f"{w.category}: {w.message}" for w in each.warnings),
                    ]
            hosted = (r.verdict.without_gpu for r in table.results(case, repro, "cuda").values())
            seen = {*seen, *(each.message for each in hosted if each)}
            untested += [
                (case.id, signature)
                for signature in repro.signatures
                if not any(matches(signature, each) for each in seen)
            ]
    assert {case for case, _ in untested} == set(WORDED_OTHERWISE_ELSEWHERE)
    assert len(untested) == len(WORDED_OTHERWISE_ELSEWHERE)


def test_a_pin_admits_only_releases_on_which_its_own_repro_worked(table, remedies):
    pins = [(case, remedy.repro, pin) for case, remedy in remedies for pin in remedy.pins]
    assert len(pins) > 80
    for case, repro, pin in pins:
        history = History(table, case, repro, pin.device)
        admitted = set(SpecifierSet(pin.specifier).filter([*table.known, "99.0.0"]))
        assert admitted == set(history.working if history.failing else history.quiet), case.id
        assert not repro.is_analogue and (history.failing or history.warning), case.id


def test_no_pin_admits_a_release_on_which_a_thread_saw_the_fault_on_cuda(remedies):
    claims = [
        (pin, claim)
        for case, remedy in remedies
        for claim in case.claims_about(remedy.repro)
        for pin in remedy.pins
        if claim.status == "error"
    ]
    assert claims
    assert not [c for pin, c in claims if any(SpecifierSet(pin.specifier).filter(c.torch))]


@pytest.fixture(scope="module")
def sparse(tmp_path_factory):
    """A team's project with every shipped case, measured on a few releases."""
    project = tmp_path_factory.mktemp("sparse")
    canitorch("init", f"--torch={','.join(SPARSE)}", cwd=project)
    shutil.copytree(ROOT / "cases", project / "cases", dirs_exist_ok=True)
    canitorch("merge", *(ROOT / f"reports/results/{each}-cpu.json" for each in SPARSE), cwd=project)
    return project


def unpacked(path):
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    if packed := re.fullmatch(rb'canitorch\.packed\[.*?]="(.*)";\n', content):
        return json.dumps(json.loads(zlib.decompress(b64decode(packed[1]))), ensure_ascii=False)
    return content.decode()


def test_nothing_in_a_sparse_project_covers_a_release_that_was_not_run(sparse, table):
    claims = [str(table.known.of(each.torch)) for c in table.cases for each in c.meta.reported]
    claimed = set(RANGE.findall(" ".join(claims)))  # drawn as reported, and as no measurement
    canitorch("report", cwd=sparse)
    pages = [p for p in (sparse / "reports/site").rglob("*.*") if p.suffix not in (".py", ".css")]
    texts = [unpacked(path).replace("&gt;", ">").replace("&lt;", "<") for path in pages]
    own = "--results=reports/results"
    view = "view size is not compatible with input tensor's size and stride"
    for command in (["show"], ["show", "max-pool1d-transposed"], ["why", own, view]):
        texts.append(canitorch(*command, cwd=sparse).stdout)
    assert {pair for text in texts for pair in RANGE.findall(text)} - claimed == {
        ("1.5.0", "1.5.1")
    }
    known = table.known
    specifiers = {each for text in texts for each in SPECIFIER.findall(text)}
    assert len(specifiers) > 5
    assert {torch for each in specifiers for torch in SpecifierSet(each).filter(known)} == set(
        SPARSE
    )
    badge = (sparse / "reports/site/badges/max-pool1d-transposed.svg").read_text()
    assert "works on 1.5.0\u20131.5.1, 1.8.1, 2.16.0" in badge


def test_the_readme_counts_the_cases_by_kind(table):
    kinds = Counter(case.repros[0].change for case in table.cases)
    readme = " ".join((ROOT / "README.md").read_text().split())
    assert f"**{len(table.cases)} cases**" in readme
    assert (
        f"{kinds['bug']} bugs, {kinds['deliberate']} deliberate changes, "
        f"{kinds['limitation']} limitations and {kinds['misuse']} callers' mistakes"
    ) in readme


def test_on_every_release_the_first_fix_is_ok_or_the_answer_says_that_none_is(table, remedies):
    told = Counter()
    for case, remedy in remedies:
        checks = {each.name: each for each in case.workarounds}
        for torch in table.releases:
            own = remedy.on([torch])
            ok = {
                name
                for name in remedy.repro.workarounds
                if table.result(case, checks[name], torch, "cpu").verdict.status in WORKING
            }
            if not own.best:
                assert own.no_fix.startswith("No workaround") and not ok, (case.id, torch)
                told["none"] += 1
            elif own.best.name in ok:
                told["ok"] += 1
            else:
                # No CPU ran it there: it needs a GPU, or the release was never measured.
                cpu, cuda = (
                    table.result(case, checks[own.best.name], torch, each).verdict
                    for each in ("cpu", "cuda")
                )
                assert cpu.status in (Status.NOT_RUN, Status.ABSENT), (case.id, torch)
                assert re.search("Not verified|Not where you need it", own.fix.evidence), case.id
                assert not cuda.without_gpu or cuda.without_gpu.outcome != "raises", case.id
                told["not known"] += 1
    assert told["ok"] > told["none"] > 0, told
