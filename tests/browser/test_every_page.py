"""What must hold on each kind of page."""

from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

import pytest
from asking import settled
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from sample_site import MARKUP, empty_project, rendered
from support import write_case

# Each with something that shows only when it has finished loading.
PAGES = {
    "index.html": "tbody",
    "index.html?release=1.10.0&unfold=1": ".has-mine",
    "index.html?q=winding hostile": "#answer .card",
    "cases/winding.html?release=1.2.0": ".outcome",
    "cases/hostile.html": ".outcome",
    "upgrade.html?from=1.0.0&to=2.0.0": "#totals",
    "releases.html": "tbody",
    "releases/1.2.0.html": ".changes",
    "api.html?q=torch.eig": ".name .message",
    "dtypes.html": "#operators td",
    "values.html": ".finding",
    "about.html": "dl",
}
ONLY_REAL = {
    "index.html": ".brief",
    "index.html#q=RTX 5090": "#leads",
    "stack.html?python=3.10": "#install code",
    "libraries.html?library=torchdata#v0.7.1": "details[open]",
    "api.html?q=torch.mm(out=)": ".backward",
    "checkpoints.html": "#blocks li",
}
AXE_OPTIONS = {"preload": False, "resultTypes": ["violations"]}  # a file: page may not fetch
SCREENS = {"light": {"width": 1280, "height": 900}, "dark": {"width": 360, "height": 740}}


class Links(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.targets, self.ids = set(), []
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.targets.update(value for name, value in attributes if name in ("href", "src"))
        self.ids += [value for name, value in attributes if name == "id"]


def each_page(page, site, pages=PAGES):
    for path, sign in pages.items():
        page.goto(f"{site.as_uri()}/{path}")
        expect(settled(page).locator(f"{sign} >> visible=true").first).to_be_visible()
        yield path


@pytest.mark.parametrize("theme", SCREENS)
@pytest.mark.parametrize("which", ["sample_site", "real_site"])
@pytest.mark.slow
def test_no_axe_finding_and_no_sideways_scroll(visit, request, which, theme):
    site = request.getfixturevalue(which)
    page = visit("about.html", site, color_scheme=theme, viewport=SCREENS[theme])
    axe, found = Axe(), []
    for path in each_page(page, site, PAGES if which == "sample_site" else ONLY_REAL):
        found += [
            (path, violation["id"], violation["nodes"][0]["html"])
            for violation in axe.run(page, options=AXE_OPTIONS).response["violations"]
        ]
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), path
    assert not found


def test_hostile_text_stays_text(visit, sample_site):
    # Without the pages' own policy, which would hide a failure to escape.
    page = visit("about.html", bypass_csp=True)
    pages = {path: PAGES[path] for path in PAGES if "winding." not in path and "?" in path}
    pages |= {"cases/hostile.html": ".outcome"}
    pages |= {"releases/1.2.0.html": ".changes", "upgrade.html?from=1.2.0&to=2.0.0": "#totals"}
    for path in each_page(page, sample_site, pages):
        assert MARKUP in page.locator("main").text_content(), path
        assert not page.locator("main script, [onerror], [href^=javascript]").count(), path
        assert page.evaluate("window.hit") is None, path
    page.goto(f"{sample_site.as_uri()}/dtypes.html")
    page.locator("#operators a").first.hover()
    expect(page.locator(".hint")).to_contain_text(MARKUP)
    page.goto(f"{sample_site.as_uri()}/index.html?q={MARKUP.replace('&', '%26')}")
    expect(page.get_by_role("textbox")).to_have_value(MARKUP)
    assert page.evaluate("window.hit") is None


@pytest.mark.parametrize("which", ["sample_site", "real_site"])
def test_no_link_is_broken(which, request):
    site = request.getfixturevalue(which)
    files = {unquote(path.as_uri()): path for path in site.rglob("*") if path.is_file()}
    pages = {address: Links(path) for address, path in files.items() if path.suffix == ".html"}
    assert len(pages) > 10
    for address, links in pages.items():
        assert len(set(links.ids)) == len(links.ids), address
        for target in links.targets:
            if not target.startswith(("https://", "http://")):
                parts = urlsplit(urljoin(address, target))
                name = f"file://{unquote(parts.path)}"
                assert name in files, (address, target)
                is_anchor = parts.fragment and not parts.fragment.startswith("q=")
                if name.endswith("values.html"):  # its findings are drawn by a script
                    is_anchor = False
                assert not is_anchor or unquote(parts.fragment) in pages[name].ids, target


def test_a_project_with_no_results_and_no_census_has_working_pages(visit, tmp_path):
    project = empty_project(tmp_path)
    write_case(tmp_path, "only", "def test_it():\n    pass\n")
    pages = {
        "index.html?q=only": "#count:has-text('The first')",
        "cases/only.html": ":text('none is known')",
        "upgrade.html": ":text('nothing is known')",
        "releases.html": ".not-run",
        "releases/2.0.0.html": ".not-run",
        "api.html": ":text('no census')",
        "dtypes.html": ":text('no census')",
    }
    page = visit("about.html", rendered(project))
    for path in each_page(page, project.site, pages):
        assert not page.locator("main .ok:not(#key *)").count(), path
    page.goto(f"{project.site.as_uri()}/index.html")
    expect(page.locator("header nav a")).to_have_text(["Cases", "About"])


def test_a_team_s_site_offers_only_the_pages_that_it_can_fill(sample_site):
    targets = (each for path in sample_site.rglob("*.html") for each in Links(path).targets)
    offered = {urlsplit(each).path.rpartition("/")[2] for each in targets}
    assert {"values.html", "api.html"} <= offered
    assert offered.isdisjoint({"stack.html", "libraries.html", "checkpoints.html"})


def test_the_site_and_each_first_view_are_small(visit, real_site):
    def size(paths):
        return sum(each.stat().st_size for each in paths if each.is_file())

    largest = [
        max(real_site.glob(f"{e}/*.html"), key=lambda p: size([p])) for e in ("cases", "releases")
    ]
    page, loaded, sizes = visit("about.html", real_site), set(), {}
    page.on("request", lambda each: loaded.add(Path(unquote(urlsplit(each.url).path))))
    for path in [*real_site.glob("*.html"), *largest]:
        loaded.clear()
        page.goto(path.as_uri())
        settled(page)
        sizes[path.name] = size(loaded)
    assert {name: each for name, each in sizes.items() if not 10_000 < each <= 500_000} == {}
    assert size(real_site.rglob("*")) <= 30_000_000


@pytest.mark.parametrize("path", PAGES)
def test_the_keyboard_reaches_everything_and_shows_where_it_is(visit, path):
    page = settled(visit(path))
    page.evaluate("""() => addEventListener("focusin", ({ target }) => {
        target.dataset.reached = getComputedStyle(target).outlineStyle;
    })""")
    stops = page.locator(":is(a[href], button, select, input, textarea, summary):visible")
    for _ in range(stops.count() + 6):
        page.keyboard.press("Tab")
    assert (
        stops.evaluate_all(
            "all => all.filter(e => e.dataset.reached !== 'solid').map(e => e.outerHTML)"
        )
        == []
    )
