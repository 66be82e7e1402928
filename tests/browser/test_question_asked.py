"""A page answers the question in its address, or says that it cannot."""

import re

import pytest
from playwright.sync_api import expect


@pytest.mark.parametrize("query", ["release=0.4.1&status=failing", "device=cuda&status=failing"])
def test_what_was_not_measured_is_called_that_and_shows_what_is_known(visit, real_site, query):
    page = visit(f"index.html?{query}", real_site)
    expect(page.locator("#count")).to_contain_text("was not measured")
    expect(page.locator("#case-cpu-and-cuda-mixed")).to_be_visible()


def test_a_release_is_read_as_the_commands_read_it(visit, real_site):
    page = visit("upgrade.html?from=1.13&to=v2.6.0%2Bcu124", real_site)
    expect(page.locator("#count")).to_contain_text("both 1.13.1 and 2.6.0")
    expect(visit("index.html?release=2.1", real_site).locator("#count")).to_contain_text("on 2.1.2")


@pytest.mark.parametrize(
    ("address", "answer"),
    [("upgrade.html?from=9.9&to=2.0.0", "#totals"), ("dtypes.html?release=9.9", "#operators td")],
)
def test_a_value_that_is_not_understood_gets_no_other_answer(visit, address, answer):
    page = visit(address)
    expect(page.get_by_role("alert")).to_contain_text("=9.9")
    expect(page.locator(answer)).to_be_hidden()


def test_every_link_of_a_release_reproduces_that_release(visit, real_site):
    page = visit("releases/2.6.0.html", real_site)
    links = page.locator(".changes li p a[href*='cases/']").evaluate_all("a => a.map(e => e.href)")
    assert len(links) >= 5
    for link in links[:4]:
        page.goto(link)
        expect(page.locator(".outcome.target.mine")).to_be_in_viewport()
        expect(page.locator("#run-one code:visible").first).to_contain_text("--torch 2.6.0 ")


def test_the_api_page_shows_changed_defaults_keywords_and_unknown_releases(visit, real_site):
    page = visit("api.html#q=torch.load", real_site)
    expect(page.locator(".arguments tr:has-text('weights_only')")).to_contain_text(
        re.compile("default changed.*False on 1.13.0")
    )
    page.get_by_role("searchbox").fill("weights_only=")
    expect(page.locator(".name > summary > b").first).to_have_text("torch.load")
    page.get_by_role("searchbox").fill("torch.laod")
    expect(page.locator("#count")).to_contain_text("No measured release has torch.laod")
    expect(page.locator(".name[open]")).to_have_count(0)
    page.get_by_role("searchbox").fill("torch.utils.tensorboard.SummaryWriter")
    expect(page.locator(".name > summary > .strip").first).to_contain_text("not known")


def test_a_failing_backward_pass_leads_to_its_own_history(visit):
    page = visit("dtypes.html?pass=backward")
    expect(page.locator("#operators td").first).to_have_text("forward fails")
    page.locator("#operators td").nth(4).get_by_text("fails", exact=True).click()
    first = page.locator(".pass").first
    expect(first.locator("h2")).to_have_text("Backward pass on CPU")
    expect(first.locator("span:text-is('float16') + .strip > .error")).to_have_text("2.0.0 fails")


def test_removed_names_are_grouped_can_be_filtered_and_stay_open_on_back(visit, real_site):
    page = visit("upgrade.html?from=1.13.1&to=2.16.0", real_site)
    page.locator("#totals [href='#names-removed']").click()
    expect(page.locator("#names-removed .group summary").first).to_contain_text("public reports")
    page.get_by_label("Filter the names").fill("symeig")
    names = page.locator("#names-removed .group").first.locator(".names a")
    expect(names).to_have_text(["torch.Tensor.symeig", "torch.symeig"])
    page.get_by_label("Filter the names").fill("")
    page.locator("#names-removed").get_by_text("torch.symeig", exact=True).click()
    expect(page.locator(".name > summary > b").first).to_have_text("torch.symeig")
    page.go_back()
    expect(page.locator("#names-removed").get_by_text("torch.symeig", exact=True)).to_be_visible()
    expect(page.locator("#keywords-removed")).to_contain_text("ReduceLROnPlateau(verbose=)")


@pytest.mark.parametrize("path", ["upgrade.html?from=1.13.1&to=2.0.0", "releases/2.0.0.html"])
def test_a_name_that_came_or_went_stands_for_its_members(visit, real_site, path):
    page = visit(path, real_site)
    for heading in ("removed", "added"):
        expect(page.locator(f"#names-{heading} .names a").first).to_be_attached()
        names = set(page.locator(f"#names-{heading} .names a").all_text_contents())
        assert [name for name in names if name.rpartition(".")[0] in names] == []
    assert "torch.func" in names


def test_the_filter_still_finds_such_a_member(visit, real_site):
    page = visit("upgrade.html?from=1.13.1&to=2.0.0#q=func.jacrev", real_site)
    expect(page.locator("#names-added .names a")).to_have_text(["torch.func.jacrev"])


@pytest.mark.parametrize("width", [360, 1000])
def test_no_code_can_lie_under_a_copy_button(visit, real_site, width):
    page = visit("cases/reciprocal-long.html", real_site, viewport={"width": width, "height": 800})
    apart = page.evaluate("""() => [...document.querySelectorAll('.copy')]
        .filter(button => button.checkVisibility()).map(button => {
            const pre = button.previousElementSibling, own = button.getBoundingClientRect();
            const text = pre.firstElementChild.getBoundingClientRect();
            return pre.getBoundingClientRect().right <= own.left || own.bottom <= text.top;
        })""")
    assert apart and all(apart)


def test_two_failures_are_both_shown(visit):
    sides = visit("upgrade.html?from=1.1.0&to=1.2.0").locator("#fails-differently dd")
    expect(sides).to_contain_text(["must be a bool", "refused in other words"])


def test_a_badge_can_be_copied_and_the_large_download_is_named(visit, served):
    page = visit("cases/winding.html", served)
    expect(page.locator("#test_first .badge code")).to_have_text(
        f"[![torch]({served}/badges/winding/test_first.svg)]({served}/cases/winding.html#test_first)"
    )
    expect(page.locator("p:has(+ .code:has-text('--torch all'))")).to_contain_text("GB")


def test_a_gpus_flaky_and_timed_out_cells_say_what_they_are(visit):
    page = visit("cases/winding.html?release=2.0.0")
    expect(page.locator("#avoid-test_second .yours:not([hidden])")).to_contain_text(
        "ok on cpu, flaky on cuda"
    )
    expect(page.locator("#test_workaround_cast .mine").last).to_contain_text("timeout CUDA")
