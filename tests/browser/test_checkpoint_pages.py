"""The grid of checkpoints."""

from playwright.sync_api import expect


def test_the_grid_has_a_cell_for_each_pair_and_says_the_same_in_words(visit, real_site):
    page = visit("checkpoints.html?kind=module/Upsample", real_site)
    cell = page.locator("#grid [title^='Saved on 1.10.2, loaded on 2.0.1']")
    expect(cell).to_have_class("chip error")
    assert page.locator("#grid .chip").count() == page.locator("#grid .loader").count() ** 2
    expect(page.locator("#blocks")).to_contain_text("loaded on 1.11.0\u20132.0.1")
    newest = page.locator("#grid [title^='Saved on 2.16.0, loaded on 2.16.0']")
    expect(newest).to_have_class("chip warns")
    page.select_option("[name=load]", "default")
    expect(newest).to_have_class("chip error")


def test_on_a_phone_the_grid_keeps_its_labels(visit, real_site):
    path = "checkpoints.html?from=2.5.1&to=2.16.0#one-kind"
    page = visit(path, real_site, viewport={"width": 390, "height": 700})
    expect(page.locator("#grid .mine")).to_be_in_viewport(ratio=1)
    assert page.locator(".grid-frame").evaluate("frame => frame.scrollLeft && frame.scrollTop")
    expect(page.locator("#grid .loader").last).to_be_in_viewport(ratio=1)
    expect(page.locator("#grid b:not(.loader):text-is('2.5.1')")).to_be_in_viewport(ratio=1)


def test_a_project_without_the_table_says_so(visit):
    expect(visit("checkpoints.html").locator(".lead")).to_contain_text("--table checkpoints")
