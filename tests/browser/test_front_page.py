import re

import pytest
from asking import ask, settled
from playwright.sync_api import expect
from sample_site import GPU, NIGHTLY
from support import ROOT

SHOWN = 'all("tbody").map(body => body.id.replace("case-", "")).sort()'
FIRST_ROW = "#case-winding [data-check=test_first]"


def test_it_opens_on_the_most_met_cases_with_six_marks(visit, real_site):
    page = settled(visit("index.html", real_site, viewport={"width": 1280, "height": 800}))
    expect(page.locator("#case-load-weights-only-default")).to_be_in_viewport()
    expect(page.locator("tbody:visible")).to_have_count(14)
    expect(page.locator("tbody:visible :text-is('founding')")).to_have_count(5)
    page.get_by_label("Show all").check()
    expect(page.locator("#case-symeig-removed")).to_be_visible()
    marks = page.locator(".ranges > *").evaluate_all("all => all.map(each => each.className)")
    legend = page.locator(".legend .mark").evaluate_all("all => all.map(e => e.classList[1])")
    assert set(marks) == set(legend) and len(legend) == 6


FILTERS = {
    "topic=masks": ["winding"],
    "status=crash": ["winding"],
    "status=disputed": ["stéady"],
    "status=unexpected": ["hostile"],
    "status=reported&device=cpu": ["hostile"],
    "status=flaky": ["winding"],
    "device=cuda": ["winding"],
    "release=2.0.0&status=failing": ["hostile", "winding"],
    "release=2.0.0&status=failing&device=cpu": ["hostile"],
    "release=0.4.1&status=failing": ["hostile", "winding"],
    "release=1.0.0&status=crash": [],
    "release=9.9&status=nonsense": ["hostile", "stéady", "winding"],
}


def test_each_filter_works_from_the_address(visit, sample_site):
    page = visit("index.html")
    for query, expected in FILTERS.items():
        page.goto(f"{sample_site.as_uri()}/index.html?{query}")
        assert ask(page, [{}], SHOWN) == [expected], query
        assert page.locator("#nothing").is_visible() == (not expected)


@pytest.mark.parametrize("over_http", [False, True])
def test_a_shared_link_shows_the_same(visit, sample_site, served, over_http):
    site = served if over_http else sample_site
    page = visit("index.html", site)
    page.get_by_label("My release").select_option("1.2.0")
    page.get_by_role("link", name="fail or give another value there").click()
    page.get_by_label("Topic").select_option("masks")
    page.locator("[name=device]").select_option("cpu")
    page.get_by_label("Name every release").check()
    link = page.evaluate("location.href").rpartition("/")[2]
    assert link == "index.html?release=1.2.0&status=failing&topic=masks&device=cpu&unfold=1"
    for each in (page, visit(link, site)):
        expect(each.locator("#count")).to_contain_text("1 of 3 cases on 1.2.0")
        expect(each.locator("tbody th[scope=row]:visible")).to_have_text(["Call it plainly."])
        expect(each.locator("tbody .on:visible")).to_have_text(["CPU"])


def test_the_table_reads_without_javascript(visit):
    page = visit("index.html", java_script_enabled=False)
    expect(page.locator("#coverage")).to_contain_text("6 of 7 builds for CPU and 1 of 6 builds")
    expect(page.locator("#coverage")).to_contain_text("from 2026-01-01 to 2026-01-02")
    expect(page.locator(f"{FIRST_ROW} .ranges > *")).to_have_text(
        [
            *("not run 0.4.1", "1.0.0 ok", "1.1.0\u20131.2.0 error", "1.10.0 wrong", "2.0.0 ok"),
            *(f"{NIGHTLY} ok", "reported error 0.4.1", "not run 1.0.0", "not run 1.1.0\u20131.2.0"),
            *("not run 1.10.0", "2.0.0 error", f"not run {NIGHTLY}"),
        ]
    )
    expect(page.get_by_role("textbox")).to_be_hidden()
    page.get_by_role("link", name="Call it plainly.").click()
    expect(page.locator("#test_first")).to_contain_text(f"on {GPU}")


@pytest.mark.parametrize("query", ["", "?unfold=1"])
def test_ranges_lie_under_their_own_releases(visit, query):
    page = settled(visit(f"index.html{query}"))
    stretch = page.locator(f"{FIRST_ROW} [data-device=cpu] .fails").bounding_box()
    names = page.locator("thead :text-matches('^1.[12].0$'):visible")
    first, last = (each.bounding_box() for each in names.all())
    expected = (first["x"], first["width"] + last["width"])
    assert (stretch["x"], stretch["width"]) == pytest.approx(expected, abs=1)


def test_the_header_and_the_first_column_stay_in_view(visit, real_site):
    page = settled(visit("index.html?all=1", real_site))
    page.evaluate("scrollTo(0, 2000)")
    assert page.locator("thead").bounding_box()["y"] == 0
    page = settled(visit("index.html?all=1&unfold=1&release=2.9.1", real_site))
    expect(page.locator(".every-release :text-is('2.9.1')")).to_be_in_viewport(ratio=1)
    fixed = [page.locator("thead th").first, page.locator("th[scope=row]").first]
    before = [each.bounding_box() for each in fixed]
    page.locator(".cases-frame").evaluate("frame => frame.scrollTo(100, 20)")
    assert page.locator(".cases-frame").evaluate("frame => frame.scrollLeft") == 100
    assert fixed[0].bounding_box() == before[0]
    assert fixed[1].bounding_box()["x"] == before[1]["x"]


def test_a_mark_has_its_own_sign_and_only_a_measurement_is_filled(visit):
    marks = visit("index.html").locator(".legend .mark")
    looks = marks.evaluate_all(
        """all => all.map(each => [each.textContent, getComputedStyle(each, '::before').maskImage,
            getComputedStyle(each).backgroundColor])"""
    )
    assert len({sign for _, sign, _ in looks}) == len(looks) == 6
    empty = [word for word, _, fill in looks if fill == "rgba(0, 0, 0, 0)"]
    assert empty == ["not run", "not run, suspect"]


def test_a_range_tells_its_message_and_leads_to_the_release_under_the_pointer(visit):
    page = settled(visit("index.html?release=1.0.0"))
    stretch = page.locator(f"{FIRST_ROW} [data-device=cpu] .fails")
    stretch.hover()
    expect(page.locator(".hint")).to_contain_text("1.2.0: E: refused in other words")
    stretch.click(position={"x": stretch.bounding_box()["width"] - 9, "y": 9})
    expect(page.locator(".outcome.target")).to_contain_text("refused in other words")
    expect(page.locator("#run-one code:visible").first).to_contain_text("--torch 1.2.0 ")
    expect(page.get_by_label("My release")).to_have_value("1.0.0")


def test_the_kinds_are_counted_apart_and_can_be_filtered(visit, real_site):
    page = visit("index.html?release=2.16.0&status=failing", real_site)
    expect(page.locator("#count")).to_contain_text(
        re.compile(r"on 2.16.0: \d+ bugs?, \d+ deliberate")
    )
    page.get_by_label("Kind").select_option("bug")
    expect(page.locator("#count")).to_contain_text(re.compile(r": \d+ bugs?\. ?$"))
    expect(page.locator("#case-integer-true-division")).to_be_hidden()
    expect(page.locator("#case-is-causal-without-mask tr[data-kind]:visible")).to_have_count(1)


def test_a_case_counts_under_its_first_repro_as_in_the_readme(visit, real_site):
    readme = " ".join((ROOT / "README.md").read_text().split())
    counts = re.search(r"they are (.*? callers' mistakes)", readme)[1].replace(" and", ",")
    expect(visit("index.html", real_site).locator("#count")).to_contain_text(counts)


def test_on_a_phone_a_line_still_says_that_no_gpu_ran_it(visit, real_site):
    page = settled(visit("index.html", real_site, viewport={"width": 390, "height": 800}))
    line = page.locator("#case-cpu-and-cuda-mixed .line:has(.suspect):visible").first
    line.scroll_into_view_if_needed()
    expect(line.get_by_text("CUDA without a GPU")).to_be_in_viewport(ratio=1)
    expect(page.locator("thead .axis")).to_be_in_viewport()
