"""What the table and a case's page show, held against the results and the fix for each release."""

import random

import pytest
from asking import ask, differences, spaced
from settled import settled_project

from canitorch.answers.fixes.remedy import remedy_for
from canitorch.answers.why.case_match import on_releases
from canitorch.subjects.cases.loading import load_table

pytestmark = pytest.mark.slow

# The words of the range that lies under the frame which marks the reader's release.
UNDER_MINE = """all("[data-check]").map(row => all(".ranges", row).flatMap(ranges => {
    const { left, width } = getComputedStyle(ranges, "::after");
    const x = ranges.getBoundingClientRect().left + parseFloat(left) + parseFloat(width) / 2;
    const under = [...ranges.children].find(each => each.getBoundingClientRect().right > x);
    return under.matches(".not-run, .suspect") ? [] : texts("i", under)[0].split(",")[0];
}))"""
FIXES = """all(".fix").map(fix => [
    ...texts(".yours, .advice", fix), ...all(".code code", fix).map(each => each.textContent)])"""


@pytest.fixture(scope="module")
def table():
    return load_table(settled_project())


def labels_of(table, case, check, torch):
    results = (table.result(case, check, torch, device) for device in table.matrix.devices)
    return [each.verdict.label for each in results if each.findings]


def fix_of(table, case, check, torch):
    remedy, (yours, _) = (
        remedy_for(table, case, check, [torch]),
        on_releases(table, case, check)[torch],
    )
    fix, pins = remedy.fix, [f'pip install "torch{each.specifier}"' for each in remedy.pins]
    told = [spaced(fix.what), fix.replaces, fix.command] if fix else [remedy.no_fix, remedy.code]
    return [f"Your {torch}, without a fix: {yours}", *told, *pins]


def test_a_case_s_page_has_the_fix_and_the_results_of_my_release(visit, real_site, table):
    sample, page = random.Random(36).sample, visit("about.html", real_site)
    for case in sample(table.cases, 40):
        releases = sample(table.releases, 6)
        page.goto(f"{real_site.as_uri()}/cases/{case.id}.html")
        shown = ask(page, ({"release": each} for each in releases), f"[{FIXES}, {UNDER_MINE}]")
        expected = [
            [
                [fix_of(table, case, check, torch) for check in case.subjects],
                [labels_of(table, case, e, torch) for e in [*case.repros, *case.workarounds]],
            ]
            for torch in releases
        ]
        assert differences(releases, expected, shown) == [], case.id


def test_the_table_draws_each_result_under_its_release(visit, real_site, table):
    pick, topics = random.Random(36).choice, sorted({each.topic for each in table.cases})
    questions = [{"topic": pick(topics), "release": pick(table.releases[2:])} for _ in range(40)]
    read = f'all("[data-check]").map(e => [e.parentElement.id, e.dataset.check]), {UNDER_MINE}'
    cases, compared = {f"case-{case.id}": case for case in table.cases}, 0
    answers = ask(visit("index.html", real_site), questions, f"[{read}]")
    for question, (rows, shown) in zip(questions, answers, strict=True):
        torch, drawn = question["release"], dict(zip(map(tuple, rows), shown, strict=True))
        measured = {
            (name, check.name): labels
            for name, case in cases.items()
            for check in case.subjects
            if case.topic == question["topic"] and (labels := labels_of(table, case, check, torch))
        }
        compared += len(measured)
        assert {row: labels for row, labels in drawn.items() if labels} == measured, question
    assert compared > 300
