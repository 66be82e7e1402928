"""What the pages show of two releases, held against `diff` and `values`."""

import random
from functools import cache
from itertools import pairwise

import pytest
from asking import ask, differences, lines_of, settled, spaced
from settled import settled_project

from canitorch.answers.census import load_census
from canitorch.answers.checkpoints.between_releases import transfers
from canitorch.answers.diff.answer import of_releases
from canitorch.answers.values import values_answer
from canitorch.subjects.cases.loading import load_table
from canitorch.subjects.values.reading import CallHistory

pytestmark = pytest.mark.slow

CHECKS = """all("{} li:has(.move)").map(each =>
    [each.closest("details").querySelector("h2").firstChild, ...all(".chip, p > a", each)]
        .map(text))"""
VALUES = 'all("{} li").map(each => texts(".tag, .message, dt, dd, .remark", each))'
FILES = """all("{} li").flatMap(each => each.querySelector("b") ? [text(each)] :
    [`${{texts("a", each)}}: ${{texts(".chip", each)}}`, ...texts(".message", each)])"""


@pytest.fixture(scope="module")
def table():
    return load_table(settled_project())


@pytest.fixture(scope="module")
def census():
    """It remembers what hundreds of questions would work out again and again."""
    census = load_census(settled_project())
    every = list(census.values.histories())
    census.values.histories = lambda: every
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(CallHistory, "between", cache(CallHistory.between))
        yield census


@pytest.fixture(scope="module")
def pairs(census):
    pick = random.Random(36).sample
    return [("2.0.1", "2.6.0"), *(tuple(pick(census.values.releases, 2)) for _ in range(199))]


def checks_of(table, before, after, device):
    changes = of_releases(table, before, after, device).verdicts
    kinds = list(type(changes[0].kind)) if changes else []
    return [
        [
            each.kind.heading,
            *((side.without_gpu or side).label for side in (each.before, each.after)),
            spaced(each.check.summary or each.check.name),
        ]
        for each in sorted(changes, key=lambda each: kinds.index(each.kind))
    ]


@cache
def values_of(census, before, after):
    return [
        [
            *(each.kind, each.audience, next(lines_of(each.example()))),
            *(each.before, each.was, each.after, each.is_, *each.marks),
        ]
        for each in values_answer(census.values, after, before).findings
    ]


def files_of(census, before, after):
    return [
        line for e in transfers(census.checkpoints, before, after) for line in lines_of(e.view())
    ]


def test_the_upgrade_page_shows_what_diff_prints(visit, real_site, table, census, pairs):
    devices = ["cpu", "cpu", "cuda"] * len(pairs)
    questions = [
        {"from": a, "to": b, "device": d} for (a, b), d in zip(pairs, devices, strict=False)
    ]
    parts = [CHECKS.format("#checks"), VALUES.format("#values"), FILES.format("#checkpoints")]
    # The filter keeps thousands of names from being drawn for each question.
    page = visit("upgrade.html#q=symeig", real_site)
    by_diff = [
        [
            checks_of(table, before, after, device),
            values_of(census, before, after) if device == "cpu" else [],
            files_of(census, before, after),
        ]
        for before, after, device in map(dict.values, questions)
    ]
    assert differences(questions, by_diff, ask(page, questions, f"[{', '.join(parts)}]")) == []


def test_the_checkpoints_tile_counts_the_old_files_that_a_plain_load_fails(
    visit, real_site, census
):
    forward, _ = transfers(census.checkpoints, "2.0.1", "2.6.0")
    failing = sum(each.default.fails for each in forward.loadings.values())
    page = settled(visit("upgrade.html?from=2.0.1&to=2.6.0", real_site))
    assert page.locator("#totals [href='#checkpoints'] b").inner_text() == str(failing) != "0"


def test_the_page_of_values_shows_what_values_prints(visit, real_site, census, pairs):
    asked = [*pairs, *((None, each) for each in census.values.releases[1::6])]
    questions = [{"from": before or "", "to": after} for before, after in asked]
    on_page = ask(visit("values.html", real_site), questions, VALUES.format("#findings"))
    assert differences(questions, [values_of(census, *each) for each in asked], on_page) == []


def test_the_page_of_checkpoints_shows_what_diff_prints(visit, real_site, census, pairs):
    questions = [{"from": before, "to": after} for before, after in pairs]
    on_page = ask(visit("checkpoints.html", real_site), questions, FILES.format("#transfer"))
    assert differences(questions, [files_of(census, *each) for each in pairs], on_page) == []


def test_a_release_s_page_has_the_news_that_diff_prints(visit, real_site, table, census):
    page, hosted = visit("about.html", real_site), 0
    parts = [*map(CHECKS.format, ["[id^=cpu-]", "[id^=cuda-]"]), FILES.format("#checkpoints")]
    for before, after in pairwise(census.values.releases):
        page.goto(f"{real_site.as_uri()}/releases/{after}.html")
        (shown,) = ask(page, [{}], f"[{', '.join(parts)}]")
        news = [
            [each for each in checks_of(table, before, after, device) if "coverage" not in each[0]]
            for device in ("cpu", "cuda")
        ]
        hosted += len(news[1])
        assert shown == [*news, files_of(census, before, after)], after
    assert hosted > 20


@pytest.mark.parametrize("after", ["1.13.0", "2.7.0"])
def test_a_release_s_page_lists_the_names_and_keywords_of_its_upgrade(
    visit, real_site, census, after
):
    before = census.known[census.known.index(after) - 1]
    kinds = ["names-removed", "keywords-removed", "names-added", "keywords-added"]
    read = f"{kinds}.map(id => texts(`#${{id}} .names a`).sort())"
    pages = [f"releases/{after}.html", f"upgrade.html?from={before}&to={after}"]
    own, of_upgrade = (ask(visit(each, real_site), [{}], read)[0] for each in pages)
    assert own == of_upgrade and all(own)
