import re

import pytest
from playwright.sync_api import expect
from sample_site import GPU, NIGHTLY


@pytest.mark.parametrize("over_http", [False, True])
def test_the_upgrade_page_sorts_what_changes(visit, sample_site, served, over_http):
    page = visit("upgrade.html?from=1.0.0&to=1.10.0", served if over_http else sample_site)
    expect(page.locator("#totals b")).to_have_text(["0", "1", "0", "1", "?", "1", "0", "1"])
    expect(page.locator("#changed-silently li p")).to_have_text(["ok → wrong Call it plainly."])
    expect(page.locator("#names-removed .names li")).to_have_text(["torch.rfft"])
    expect(page.locator("#names-added .names li")).to_have_text(["torch.fft"])
    page.get_by_role("button", name="Swap").click()
    expect(page.locator("#fixed li p")).to_have_text(["wrong → ok Call it plainly."])
    assert page.evaluate("location.href").endswith("?from=1.10.0&to=1.0.0&device=cpu")
    page.locator("#fixed li p a").click()
    expect(page.locator(".outcome.target")).to_contain_text("1.0.0")


def test_the_upgrade_page_takes_no_gap_for_an_absence_of_change(visit):
    page = visit("upgrade.html?from=1.1.0&to=2.0.0&device=cuda")
    expect(page.locator("#count")).to_contain_text("No check was measured on both")
    expect(page.locator("#totals b")).to_have_text(["?"] * 8)
    expect(page.locator("#no-census")).to_be_visible()


def test_a_case_page_tells_the_whole_story_without_javascript(visit):
    page = visit("cases/winding.html", java_script_enabled=False)
    expect(page.locator("#avoid code:visible").last).to_contain_text(
        'pip install "torch>=1.0.0,!=1.0.1,'
    )
    expect(page.locator("#test_first .message")).to_contain_text(
        ["must be a bool", "refused in other words", "assert 0 == 1", "must be a bool", "E: old"]
    )
    expect(page.locator("#test_workaround_cast > .caution")).to_have_text("Caution: It copies.")
    expect(page.locator("#test_workaround_cast [data-is=warns]")).to_have_text("1.10.0 warns")
    expect(page.locator(".source a")).to_have_attribute("href", "https://example.org/issues/1")
    expect(page.locator("#test_first .script code").first).to_contain_text("def main(")
    expect(page.locator(".copy").first).to_be_hidden()


def test_a_disagreement_shows_both_sides(visit):
    dissent = visit("cases/stéady.html").locator(".outcome .caution")
    expect(dissent).to_contain_text("Disputed on 1.0.0. Another set-up saw error")
    expect(dissent).to_contain_text("PyTorch's index (cpu)")


def test_the_copy_button_copies_the_code(visit, served):
    page = visit("cases/winding.html", served, permissions=["clipboard-read", "clipboard-write"])
    page.locator("#test_first").get_by_text("The whole script").click()
    page.locator("#test_first").get_by_role("button", name="Copy the script").click()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied.startswith(
        'import torch\n\n\ndef main(device="cpu"):\n    """Call it plainly."""'
    )


def test_a_release_page_has_its_news_and_environment(visit):
    page = visit("releases/1.10.0.html", java_script_enabled=False)
    expect(page.locator(".newly-fails li p")).to_have_text(["ok → crash Call it again."])
    expect(page.locator(".names li")).to_have_text(
        ["torch.rfft", "torch.eig", "torch.fft", "torch.gelu(approximate=)"]
    )
    page.get_by_role("link", name="2.0.0 →").click()
    expect(page.locator("#environment")).to_contain_text("Python 3.10")
    expect(page.locator("#environment")).to_contain_text(f"{GPU} (9.0)")
    page.get_by_role("link", name=NIGHTLY).click()
    expect(page.locator(".caution")).to_contain_text("stands for no release")


def test_the_api_search_shows_a_names_history_with_its_gaps(visit):
    page = visit("api.html")
    page.get_by_role("searchbox").fill("fft")
    page.get_by_text("Other names with that text").click()
    page.get_by_role("link", name="torch.rfft").click()
    expect(page.locator(".name").last.locator(".strip > *")).to_have_text(
        [
            *(
                "not run 0.4.0\u20130.4.1",
                "1.0.0 present",
                "not run 1.0.1\u20131.9.1",
                "1.10.0 removed",
            ),
            *("not run 1.10.1\u20131.13.1", "2.0.0 removed", re.compile("not run 2.0.1")),
        ]
    )
    page.get_by_role("searchbox").fill("torch.gelu(x)")
    expect(page.locator(".arguments tr:has-text('approximate') td")).to_have_text(
        ["1.10.0, 2.0.0", "1.0.0", "'none'"]
    )
    expect(page.locator(".forward :text('float16') + .strip > .ok")).to_have_text("2.0.0 works")


def test_the_dtype_table_follows_its_pickers(visit):
    page = visit("dtypes.html")
    half = page.locator("#operators td").nth(4)
    expect(half).to_have_text("works")
    page.get_by_label("Pass").select_option("backward")
    expect(half).to_have_text("fails")
    page.get_by_label("Pass").select_option("forward")
    page.get_by_label("My release").select_option("1.10.0")
    expect(page.locator("#operators td")).to_have_text([*["fails"] * 6, "works", "fails", "fails"])
    assert page.evaluate("location.href").endswith("?release=1.10.0&device=cpu")


def test_the_theme_follows_the_system_until_it_is_switched(visit, served):
    def is_dark():
        return page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(15, 18, 24)"

    page = visit("index.html", served, color_scheme="dark")
    assert is_dark()
    page.get_by_role("button", name="light and dark").click()
    page.get_by_role("link", name="About", exact=True).click()
    page.wait_for_load_state()
    assert not is_dark()


def test_a_deliberate_change_is_neutral_and_its_page_leads_with_the_code(visit, real_site):
    page = visit("cases/integer-true-division.html", real_site)
    line = page.locator("#test_slash .ranges").first
    expect(line.locator(".other")).to_have_text("1.7.0\u20132.16.0 changed, gives 1.25")
    expect(line.locator(".works").first).to_have_text("1.0.0\u20131.4.0 ok, gives 1")
    expect(page.locator(".wrong")).to_have_count(0)
    expect(page.locator("#avoid code").nth(1)).to_be_in_viewport(ratio=1)
    expect(page.locator("#avoid code:visible")).to_have_text(
        ["row = index / width", "row = index // width", 'pip install "torch>=1.0.0,<=1.5.1"']
    )
