"""The pages of installs and of libraries, held against `stack` and the vendors."""

import random

import pytest
from asking import ask, differences, settled, spaced
from playwright.sync_api import expect
from set_ups import SET_UPS
from settled import settled_project

from canitorch.answers.census import load_census
from canitorch.answers.stack.answer import stack_answer
from canitorch.answers.stack.questions import read_question
from canitorch.core.errors import BadInput
from canitorch.core.releases import fold
from canitorch.subjects.installs.gpu_names import KINDS, parse_card

pytestmark = pytest.mark.slow

ANSWER = '[...codes("#install"), ...(codes("#install").length ? texts("#install .remark") : [])]'


@pytest.fixture(scope="module")
def census():
    return load_census(settled_project())


def best_of(answer):
    fits = answer.releases or answer.reported
    return [fits[-1].install, *map(spaced, fits[-1].remarks)] if fits else []


def test_it_gives_the_vendors_command_for_each_set_up(visit, real_site):
    names = ("python", "platform", "driver", "installer", "release")
    questions = [
        {name: getattr(each, name) or "" for name in names}
        | {"gpu": parse_card(each.card).capability if each.card else ""}
        for each in SET_UPS
    ]
    commands = ask(visit("stack.html", real_site), questions, 'codes("#install")[0] ?? null')
    assert [
        e for e, command in zip(SET_UPS, commands, strict=True) if not e.agrees_with(command)
    ] == []


def said_by_stack(census, python, platform, gpu, driver, installer, release):
    named = f"sm_{gpu}" if "." in gpu else gpu
    setup = [each or None for each in (python, platform, named)], [driver or None, installer]
    try:
        every, own = (
            stack_answer(read_question(census, releases, *setup[0], [], *setup[1]))
            for releases in ([], [release] if release else [])
        )
    except BadInput:
        return [[], []]
    return [best_of(own), sorted(each.torch for each in every.releases + every.reported)]


def test_it_gives_the_command_s_answer(visit, real_site, census):
    pick = random.Random(29).choice
    choices = {
        "python": ["", "3.7", "3.9", "3.12", "3.14"],
        "platform": [*["", "linux-x86_64", "windows-amd64"] * 2, "linux-aarch64", "macos-arm64"],
        "gpu": [""] * 8 + KINDS,
        "driver": ["", "", "", "440", "452.39", "535.1", "580"],
        "installer": ["pip", "uv", "conda"],
        "release": [""] * 60 + census.installs.releases,
    }
    questions = [{name: pick(each) for name, each in choices.items()} for _ in range(250)]
    by_stack = [said_by_stack(census, **each) for each in questions]
    on_page = ask(
        visit("stack.html", real_site), questions, f'[{ANSWER}, texts(".choices *").sort()]'
    )
    assert sum(bool(best) for best, _ in by_stack) > 80
    assert differences(questions, by_stack, on_page) == []


def test_wishes_that_conflict_are_named_and_another_release_is_a_click_away(visit, real_site):
    page = visit("stack.html?python=3.7&gpu=12.0", real_site)
    expect(page.locator("#install")).to_have_text(
        "No build for Linux fits Python 3.7 and that GPU together."
    )
    page = visit("stack.html?release=2.1.0&gpu=RTX 5090", real_site)
    expect(page.locator("#install")).to_contain_text("No build of torch 2.1.0 for Linux")
    page.get_by_role("button", name="2.8.0").click()
    expect(page.locator("#install code")).to_have_text("pip install torch==2.8.0")
    expect(page.locator("#install")).to_contain_text("driver 5")


def test_it_says_that_the_default_wheel_for_windows_has_no_cuda(visit, real_site):
    page = visit("stack.html?platform=windows", real_site)
    expect(page.locator("#install")).to_contain_text("The default wheel for Windows has no CUDA")


def test_a_release_s_page_has_its_row(visit, real_site):
    expect(visit("releases/1.12.1.html", real_site).locator("#stack")).to_contain_text("0.13.1")


def said_of_library(census, library, release):
    table = census.libraries
    answer = stack_answer(read_question(census, [release], None, "linux", None, [library]))

    def ranges(version):
        runs = fold(
            table.releases, lambda t: getattr(table.runs(library, t).get(version), "status", 0)
        )
        return [f"{each.label} {each.value}" for each in runs if each.value in ("works", "fails")]

    rows = [[each, *ranges(each)] for each in reversed(table.versions(library)) if ranges(each)]
    return [best_of(answer), rows]


def test_the_page_of_libraries_shows_what_stack_prints_and_what_ran(visit, real_site, census):
    pick, releases = random.Random(36).choice, census.libraries.releases[10:] * 3 + ["2.1.0"] * 5
    libraries = list(census.matrix.libraries)
    questions = [{"library": pick(libraries), "release": pick(releases)} for _ in range(200)]
    rows = """all("#versions summary").map(each =>
        [each.firstChild.firstChild.textContent, ...texts(".works, .fails", each)])
        .filter(each => each[1])"""
    by_stack = [said_of_library(census, **each) for each in questions]
    on_page = ask(visit("libraries.html", real_site), questions, f"[{ANSWER}, {rows}]")
    assert sum(bool(best) for best, _ in by_stack) > 100
    assert differences(questions, by_stack, on_page) == []


def test_a_version_tells_its_error_and_where_its_declared_range_is_wrong(visit, real_site):
    page = settled(visit("libraries.html?library=diffusers&release=2.1.0#v0.35.2", real_site))
    row = page.locator("details[open]")
    expect(row).to_contain_text("It declares torch>=1.4. It fails on")
    expect(row.locator(".message").last).to_contain_text("Error")
    page.get_by_role("link", name="The command for torch 2.1.2").click()
    expect(page.locator("#install code").first).to_contain_text("torch==2.1.2 diffusers==")
