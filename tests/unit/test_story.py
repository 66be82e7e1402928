"""What `show CASE` and `why` print, on a made-up store."""

import pytest
from support import write_case

from canitorch.answers.show.story import story
from canitorch.answers.why.answer import Why
from canitorch.core.project import Project
from canitorch.render.terminal import draw
from canitorch.store.combining import Observed, Run
from canitorch.store.folder import Store
from canitorch.store.records import Observation, Provenance, Setup
from canitorch.subjects.cases.reading import load_cases
from canitorch.subjects.cases.table import Table

CODE = """
def ones():
    return torch.ones(1)

def test_frob(device="cpu"):
    "Frob it."
    assert ones().frob()

def test_workaround_lossy(device="cpu"):
    "Halve it first."
    assert ones().half().frob()

def test_workaround_new(device="cpu"):
    "Use the new way."
    assert ones().new().frob()
"""
KNOWN = "cannot frob a tensor like this"
PASSED = Observation(outcome="passed")
SKIPPED = Observation(outcome="skipped", message="needs new")
MACHINE = Provenance(backend="local", variant="slim", cpu="Some CPU", threads=2)


def raised(message):
    return Observation(outcome="raised", exception="TypeError", message=message, raised_by="torch")


@pytest.fixture
def table(project, matrix):
    write_case(
        project,
        "frob",
        CODE,
        sources=["https://example.org/1"],
        signatures=[KNOWN],
        cautions={"test_workaround_lossy": "Loses precision."},
        reported=[{"torch": "1.3.1", "device": "cuda", "status": "crash", "note": "On a V100."}],
    )
    [case] = load_cases(project / "cases")
    store = Store(project / "results")
    for torch, source, observations in [
        ("1.4.0", "index", [raised(KNOWN), PASSED, SKIPPED]),
        ("1.5.0", "index", [raised(f"{KNOWN} any more"), PASSED, PASSED]),
        ("1.5.1", "index", [raised("odd \x1b[2Jand \x07new"), PASSED, PASSED]),
        ("1.6.0", "index", [PASSED, PASSED, PASSED]),
        ("1.6.0", "pytorch/cpu", [raised(KNOWN), PASSED, PASSED]),
    ]:
        cell = matrix.cell(torch, "cpu")
        setup = Setup(source=source, build=torch, python=cell.python, pins=cell.pins)
        checks = {
            f"frob::{check.name}": Observed(check.code, [each])
            for check, each in zip(case.checks, observations, strict=True)
        }
        store.record(Run(cell.key, setup, MACHINE, "2026-01-01T00:00:00Z", checks))
    return Table(matrix, [case], store.read())


@pytest.fixture
def told(table, project, capsys):
    def tell(text, release=None):
        why = Why(Project(project, project / "results", (), project / "site"))
        draw(why.answer(text, release).view())
        return " ".join(capsys.readouterr().out.split())

    return tell


def test_the_story_hides_nothing(table, capsys):
    draw(story(table, table.cases[0]))
    told = " ".join(capsys.readouterr().out.split())
    for part in [
        f"error cpu 1.4.0 TypeError: {KNOWN} error cpu 1.5.0 TypeError: {KNOWN} any more",
        "error cpu 1.5.1 unexpected: it fits no known signature TypeError: odd and new",
        "ok cpu 1.6.0 error cpu 1.6.0 in a set-up that disagrees (source pytorch/cpu,",
        "assert ones().half().frob() Caution: Loses precision.",
        "absent cpu 1.4.0 (needs new)",
        "reported, not measured: crash on cuda 1.3.1 On a V100.",
        "--script CHECK",
        "https://example.org/1",
    ]:
        assert part in told
    assert told.count("(never measured: no GPU has run it)") == 1


def test_the_longest_wording_in_the_paste_names_the_releases(table, project):
    def worded_on(text):
        why = Why(Project(project, project / "results", (), project / "site"))
        return {t for each in why.answer(text).matches[0].wordings for t in each.measured["cpu"]}

    assert worded_on(f"TypeError: {KNOWN} any more") == {"1.5.0"}
    assert worded_on(f"TypeError: {KNOWN}") == {"1.4.0", "1.6.0"}


def test_a_safe_workaround_is_picked_where_it_was_verified(told):
    assert "What to do: Use the new way." in told(KNOWN, "1.5.0")
    assert "What to do: Halve it first." in told(f"{KNOWN} on torch 1.4.0")
    assert "Not where you need it." in told(KNOWN, "2.0.0")
    assert "Not where you need it." not in told(KNOWN, "1.5.0")


def test_the_option_wins_over_the_text(told):
    assert "Your 1.5.0, without a fix: error on cpu" in told(f"{KNOWN} on torch 1.4.0", "1.5.0")


def test_a_release_on_which_the_case_works_raises_a_doubt(told):
    assert "the cause may differ" in told(KNOWN, "1.6.0")
    assert "the cause may differ" not in told(KNOWN, "1.5.0")


def test_an_unknown_stated_version_is_said(told):
    assert "names torch 9.1, not one known release" in told(f"{KNOWN} on torch 9.1")
