"""Changed values on their own page, and on those of upgrades, releases and the API."""

from playwright.sync_api import expect


def test_the_page_filters_findings_and_gives_the_script(visit):
    page = visit("values.html")
    expect(page.locator(".finding:visible")).to_have_count(3)
    page.fill("[name=q]", "gelu")
    page.select_option("[name=release]", "2.0.0")
    expect(page.locator(".finding:visible")).to_have_count(1)
    page.click("#gelu-2\\.0\\.0 summary")
    expect(page.locator("#gelu-2\\.0\\.0 code")).to_contain_text("result = torch.gelu(plain)")
    expect(page.locator(".runs > span")).to_contain_text(
        ["A 1.0.0", "not run", "A 1.10.0", "not run", "B 2.0.0"]
    )


def test_a_release_the_api_and_the_feed_lead_to_a_finding(visit, sample_site):
    expect(visit("releases/1.10.0.html").locator("#values li")).to_have_count(1)
    expect(visit("api.html?q=torch.gelu").locator(".finding")).to_have_count(2)
    expect(visit("values.html#gelu-2.0.0").locator(".target")).to_contain_text("torch.gelu(plain)")
    assert 'href="values.html#gelu-2.0.0"' in (sample_site / "feed.xml").read_text()


def test_an_upgrade_leaves_out_what_was_undone_and_says_what_was_not_measured(visit):
    page = visit("upgrade.html?from=1.0.0&to=2.0.0")
    expect(page.locator("#values li .case")).to_contain_text(["torch.rand"])
    expect(page.locator("#totals [href='#values'] b")).to_have_text("1")
    page.select_option("[name=from]", "1.1.0")
    expect(page.locator("#totals [href='#values'] b")).to_have_text("?")
