"""The front page's search box: what it finds, where it leads, and what it keeps to itself."""

import pytest
from asking import settled
from playwright.sync_api import expect
from support import canitorch

FOUND = {
    "embedding_backward on Long": "index-put-accumulate-long",
    "lt output bool vs Byte": "comparison-into-byte",
    "cpu cuda mismatch": "cpu-and-cuda-mixed",
    "SmoothL1Loss": "smooth-l1-double-target",
    "reciprocal 1.5": "reciprocal-long",
}
LEADS = {
    "F.gelu": "api.html#q=torch.nn.functional.gelu",
    "F.sdpa": "api.html#q=torch.nn.functional.scaled_dot_product_attention",
    "@torch.compile": "api.html#q=torch.compile",
    "from torch.nn import RMSNorm": "api.html#q=torch.nn.RMSNorm",
    "enable_gqa": "api.html#q=enable_gqa%3D",
    "matrix multiplication": "api.html#q=torch.matmul",
    "zero_grad": "values.html#q=zero_grad",
    "RTX 5090": "stack.html?gpu=12.0",
    "python 3.13 mac": "stack.html?platform=macos-arm64&python=3.13",
    "pytorch_lightning": "libraries.html?library=pytorch-lightning",
    "2.6": "releases/2.6.0.html",
    "1.13 to 2.6": "upgrade.html?from=1.13.1&to=2.6.0",
}
ADDRESSES = "all => all.map(each => each.getAttribute('href'))"
SHOWN = "tbody:not([hidden])"
BYTE = "RuntimeError: the output tensor must be a bool, but was Byte"
TRACEBACK = f'Traceback (most recent call last):\n  File "/home/me/train.py", line 3\n{BYTE}'


def search(page, text):
    page.get_by_role("textbox").fill(text)
    return settled(page).locator(SHOWN).evaluate_all("all => all.map(body => body.id.slice(5))")


def test_words_find_their_cases_and_one_more_never_empties_the_list(visit, real_site):
    page = visit("index.html", real_site)
    assert {words: search(page, words)[0] for words in FOUND} == FOUND
    assert "cpu-and-cuda-mixed" in search(page, "device mismatch")[:3]  # five cases fit it alike
    assert any("cross-entropy" in each for each in search(page, "CrossEntropyLoss")[:1])
    search(page, "segfault")
    assert page.locator(SHOWN).first.locator("[data-is=crash]").count()
    words = "mask byte transformer checkpoint zebra".split()
    assert all(search(page, " ".join(words[:end])) for end in range(1, len(words) + 1))
    expect(page.locator("#no-match")).to_contain_text("These are near")
    expect(page.locator(SHOWN).first.locator(".near")).to_be_visible()


def test_the_census_and_the_stack_answer_and_a_name_leads_to_its_page(visit, real_site):
    page = visit("index.html", real_site)
    search(page, "module 'torch' has no attribute 'compile'")
    expect(page.locator("#from-census h2")).to_contain_text("torch.compile is there on 2.0.0")
    search(page, "RuntimeError: operator torchvision::nms does not exist")
    expect(page.locator("#around-torch")).to_contain_text("torchvision")
    for text, place in LEADS.items():
        search(page, text)
        assert place in page.locator("#leads li > a").evaluate_all(ADDRESSES), text


def test_a_set_up_or_a_library_gets_its_command_in_the_box(visit, real_site):
    page = visit("index.html", real_site)
    for text, options in {
        "RTX 5090 Windows Python 3.12": [
            "--gpu=RTX 5090",
            "--platform=windows",
            "--python-version=3.12",
        ],
        "conda, GTX 1080, linux": ["--gpu=GTX 1080", "--platform=linux", "--installer=conda"],
        "GH200": ["--gpu=GH200"],
        "transformers torch 2.1": ["2.1", "--with=transformers"],
    }.items():
        search(page, text)
        command = canitorch("stack", *options, "--json").json["releases"][-1]["install"]
        expect(page.locator("#leads code").first).to_have_text(command)


@pytest.mark.parametrize(
    ("path", "text", "found"),
    [
        ("values.html", "zero_grad", "A step after zero_grad"),
        ("values.html", "F.sdpa", "scaled_dot_product_attention"),
        ("values.html", "intérpolate", "interpolate"),
        ("dtypes.html", "matrix multiplication", "matmul"),
        ("dtypes.html", "from torch.linalg import solve", "linalg.solve"),
        ("upgrade.html?from=1.13.1&to=2.0.0", "@torch.compile", "torch.compile"),
    ],
)
def test_each_page_s_filter_takes_what_people_type(visit, real_site, path, text, found):
    page = visit(path, real_site)
    page.locator("[name=q]").fill(text)
    hits = settled(page).locator(".finding, #operators th, #names-added .names a")
    assert 0 < hits.count() < 30 and found in "".join(hits.all_text_contents())


def test_every_page_leads_to_the_box(visit):
    page = settled(visit("cases/winding.html?release=1.2.0"))
    page.keyboard.press("/")
    expect(page.get_by_role("textbox")).to_be_focused()
    expect(page.get_by_label("My release")).to_have_value("1.2.0")


def test_no_filter_hides_a_hit_which_says_what_it_does_on_my_release(visit):
    page = visit("index.html?release=1.0.0&status=crash&topic=masks&device=cuda")
    assert search(page, BYTE)[0] == "winding"
    expect(page.locator("#best-case .yours")).to_contain_text(
        "Your 1.0.0, without a fix: ok on cpu"
    )


@pytest.mark.parametrize("paste", [BYTE, TRACEBACK])
def test_a_paste_reaches_no_address_and_survives_back(visit, served, paste):
    page, sent = visit("index.html", served), []
    settled(page)
    page.on("request", lambda each: sent.append(f"{each.url} {each.headers.get('referer')}"))
    page.keyboard.press("/")
    page.keyboard.insert_text(paste)
    expect(page.locator("#count")).to_contain_text("recorded this message")
    assert page.evaluate("location.href").endswith("index.html")
    page.locator("#best-case h2 a").click()
    expect(page.locator("h1")).to_contain_text("winding")
    page.go_back()
    expect(page.get_by_role("textbox")).to_have_value(paste)
    expect(page.locator("#best-case")).to_be_visible()
    assert sent
    assert [each for each in sent if "bool" in each] == []


def test_on_a_phone_the_hit_is_on_the_screen(visit, real_site):
    page = visit("index.html", real_site, viewport={"width": 360, "height": 740})
    search(page, f"{TRACEBACK.replace('the output tensor', 'The output tensor of lt')}\n" * 3)
    expect(page.locator("#best-case h2")).to_be_in_viewport(ratio=1)


def test_half_a_word_finds_a_case_and_clearing_restores_the_order(visit):
    page = visit("index.html")
    every = search(page, "")
    assert search(page, "windi") == ["winding"]
    assert page.evaluate("location.href").endswith("index.html#q=windi")
    assert search(page, "") == every
    assert page.evaluate("location.href").endswith("index.html")
