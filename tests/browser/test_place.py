"""The reader's release and place, through links, reloads, Back and a shared address."""

import pytest
from asking import settled
from playwright.sync_api import expect

LINKS = """() => [...document.querySelectorAll('a[href]')]
    .filter(each => each.protocol === 'file:' && each.pathname.endsWith('.html'))
    .filter(each => !each.getAttribute('href').startsWith('#'))
    .map(each => new URL(each).searchParams.get('release') ?? each.href)"""
TOP = "each => Math.round(each.getBoundingClientRect().top)"
# In two steps, since long lists get their real heights only once they are drawn.
SCROLL_TO = """async each => {
    scrollBy(0, each.getBoundingClientRect().top - 140);
    for (let frames = 0; frames < 3; frames++) await new Promise(requestAnimationFrame);
    scrollBy(0, each.getBoundingClientRect().top - 100);
    return location.hash;
}"""


@pytest.mark.parametrize(
    "path",
    [
        *("index.html?{}#q=F.sdpa", "cases/reciprocal-long.html?{}", "stack.html?{}"),
        *("libraries.html?{}", "checkpoints.html?{}", "dtypes.html?{}", "releases/1.5.1.html?{}"),
    ],
)
def test_my_release_follows_every_link(visit, real_site, path):
    page = settled(visit(path.format("release=1.5.1"), real_site))
    assert set(page.evaluate(LINKS)) == {"1.5.1"}
    page.get_by_label("My release").select_option("")
    page.get_by_role("link", name="About", exact=True).click()
    assert page.url.endswith("/about.html")


def test_my_release_is_one_side_of_a_pair(visit, real_site):
    page = visit("about.html?release=1.9.1", real_site)
    page.get_by_role("link", name="Upgrade").click()
    expect(page.locator("#count")).to_contain_text("both 1.9.1 and")
    page.get_by_role("link", name="Checkpoints", exact=True).click()
    expect(page.get_by_label("Loaded on")).to_have_value("1.9.1")


@pytest.mark.parametrize(
    ("path", "summary", "inside"),
    [
        ("upgrade.html?from=1.9.1&to=2.6.0", "#values > summary", "#values li >> nth=12"),
        ("api.html#q=dim=", ".name > summary >> nth=8", ".name[open] table"),
        ("libraries.html", "#versions summary >> nth=50", "details[open] p"),
        ("cases/torch-six-removed.html", ".check .script > summary >> nth=6", ".script[open] pre"),
    ],
)
def test_reload_back_and_a_shared_address_keep_the_fold_and_the_position(
    visit, real_site, path, summary, inside
):
    page = settled(visit(path, real_site))
    page.locator(summary).click()
    before = page.locator(inside).evaluate(SCROLL_TO)
    page.wait_for_function("before => location.hash !== before", arg=before)
    top = page.locator(inside).evaluate(TOP)
    shared = page.evaluate("location.href").removeprefix(f"{real_site.as_uri()}/")

    def is_as_it_was(page):
        expect(settled(page).locator(inside)).to_be_visible()
        return abs(page.locator(inside).evaluate(TOP) - top) <= 5

    page.reload()
    assert is_as_it_was(page)
    page.evaluate("document.querySelector('footer a').click()")
    page.wait_for_url("**/about.html")
    page.go_back()
    assert is_as_it_was(page)
    assert is_as_it_was(visit(shared, real_site))


def test_a_card_s_link_lands_on_the_cause_and_its_own_fix(visit, real_site):
    page = visit("index.html?release=1.5.1", real_site, viewport={"width": 1280, "height": 800})
    page.get_by_role("textbox").fill("RuntimeError: \"reciprocal_cpu\" not implemented for 'Long'")
    page.locator("#best-case h2 a").click()
    expect(page.locator(".cause").first).to_be_in_viewport(ratio=1)
    expect(page.locator("#avoid code:visible").first).to_have_text("weight = count.reciprocal()")
    expect(page.locator("#avoid code:visible").nth(1)).to_be_in_viewport(ratio=1)


def test_a_slow_load_says_so(visit, served):
    page, held = settled(visit("index.html", served)), []
    page.route("**/data/search.js", lambda route: held.append(route))
    page.get_by_role("textbox").fill("winding")
    expect(page.locator("#loading")).to_have_text("Loading…")
    held[0].continue_()
    expect(page.locator("#best-case")).to_be_visible()
    expect(page.locator("#loading")).to_be_empty()
