"""The README and the manual print what they quote, and their links lead somewhere.

Every `console` block runs: commands after `$ `, each followed by its standard output. A line `...`
stands for any lines, and ` ...` at a line's end for the rest of it. A block that follows the words
"`NAME`:" is written out as that file. A page's blocks run in order, in one empty folder.
A command that a sentence only mentions must at least be one that canitorch takes.
"""

import os
import re
import runpy
import subprocess
import sys
import tempfile
from functools import cache
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
import typer
from dask_cluster import cluster
from markdown_it import MarkdownIt
from support import NEW, OLD, ROOT

from canitorch.cells.backends.docker.base_image import DEFAULT_BASE_IMAGE
from canitorch.cli.app import build_app
from canitorch.cli.help import COMMAND_GROUPS

PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/**/*.md"))]
CACHE_ENTRY = re.compile(r"^ +[\d.]+ GB  .{16}  |(?<=-slim-)\w{12}")  # of this machine and this day
QUOTED_SCHEDULER = "tcp://127.0.0.1:8786"


@cache
def tokens_of(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text("utf-8"))


def examples_in(block):
    return re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block.content, re.M)


def is_held(block):
    return block.info == "console"


def lines(text):
    """Without blank lines, and without a table's rules and padding."""
    return [CACHE_ENTRY.sub("", line.rstrip()) for line in text.split("\n") if line.strip(" ─")]


def is_quoted_by(printed, quoted):
    def pattern(line):
        if line.strip() == "...":
            return r"(?:.*\n)*?"
        start = re.escape(line.removesuffix(" ...")) + (".*" if line.endswith(" ...") else "")
        # The scheduled job moves the end of a range that reaches the newest release.
        return start.replace(re.escape(f"\N{EN DASH}{NEW}"), "\N{EN DASH}[0-9.]+") + r"\n"

    whole = "".join(f"{line}\n" for line in lines(printed))
    return bool(re.fullmatch("".join(map(pattern, lines(quoted))), whole))


@pytest.fixture
def shell(tmp_path):
    with tempfile.TemporaryDirectory() as sockets:  # tmp_path is too long for one
        variables = os.environ | {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "XDG_RUNTIME_DIR": sockets,
            "CANITORCH_WARM_IDLE": "60",
            "CANITORCH_BASE_IMAGE": os.environ.get("BASE_IMAGE", DEFAULT_BASE_IMAGE),
        }
        yield lambda command: subprocess.run(
            command,
            shell=True,
            cwd=tmp_path,
            env=variables,
            input="",
            capture_output=True,
            text=True,
        )


def run_as_quoted(shell, command, folder):
    """With what its page tells the reader to start first."""
    if "--backend docker" in command and "DOCKER_HOST" not in os.environ:
        pytest.skip("DOCKER_HOST is not set")
    if command.startswith("canitorch cache"):
        shell(f"canitorch try -c 'import torch' --torch {OLD}")
    if QUOTED_SCHEDULER not in command:
        return shell(command)
    with cluster(folder, ["worker"]) as (address, _):
        return shell(command.replace(QUOTED_SCHEDULER, address))


@pytest.mark.parametrize(
    "page", [page for page in PAGES if any(map(is_held, tokens_of(page)))], ids=lambda e: e.stem
)
@pytest.mark.slow
def test_the_quoted_output_is_what_is_printed(page, shell, tmp_path):
    for before, block in pairwise(each for each in tokens_of(page) if each.content):
        if is_held(block):
            for command, quoted in examples_in(block):
                done = run_as_quoted(shell, command, tmp_path)
                told = f"$ {command}\n{done.stdout}{done.stderr}"
                assert done.returncode in (0, 1) and is_quoted_by(done.stdout, quoted), told
        elif block.type == "fence" and (name := re.search(r"`([\w/-]+\.\w+)`:$", before.content)):
            (tmp_path / name[1]).parent.mkdir(exist_ok=True)
            (tmp_path / name[1]).write_text(block.content, "utf-8")


@pytest.mark.parametrize(
    ("quoted", "holds"),
    [
        ("a 1\nb 2\nc 3", True),
        ("...\nb ...\n...", True),
        ("a 1\nb 2", False),
        ("...\nb 3\n...", False),
        ("c 3\n...\na 1", False),
    ],
)
def test_a_quotation_leaves_out_only_what_it_marks(quoted, holds):
    assert is_quoted_by("a 1\n\nb 2\nc 3\n", quoted) == holds


def anchors_of(page):
    """As GitHub makes them."""
    titles = (b.content for a, b in pairwise(tokens_of(page)) if a.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def test_every_relative_link_leads_to_a_file_and_a_heading():
    def resolves(page, link):
        target = page.parent / unquote(link.path) if link.path else page
        return target.exists() and (not link.fragment or link.fragment in anchors_of(target))

    links = [
        (page, urlsplit(address))
        for page in PAGES
        for token in tokens_of(page)
        for child in token.children or []
        if (address := child.attrGet("href") or child.attrGet("src"))
    ]
    relative = [(page, link) for page, link in links if not link.scheme]
    broken = [
        f"{page.name}: {link.geturl()}" for page, link in relative if not resolves(page, link)
    ]
    assert relative and broken == []


def test_each_command_in_a_sentence_has_the_options_that_it_names():
    @cache
    def options_of(name):
        command = typer.main.get_command(build_app([name])).commands[name]
        return {flag for each in command.params for flag in each.opts} | {"--", "--help"}

    names = {name for each in COMMAND_GROUPS.values() for name in each}
    spans = [
        child.content.removeprefix("canitorch ").split()
        for page in PAGES
        for token in tokens_of(page)
        for child in token.children or []
        if child.type == "code_inline"
    ]
    named = {
        (e[0], w.partition("=")[0]) for e in spans if e[0] in names for w in e if w[:2] == "--"
    }
    assert len(named) > 20
    assert [each for each in sorted(named) if each[1] not in options_of(each[0])] == []


def test_no_block_holds_a_command_that_is_not_run():
    blocks = (each for page in PAGES for each in tokens_of(page) if each.type == "fence")
    unrun = [
        e.content
        for e in blocks
        if not is_held(e) and re.search(r"^(\$ )?canitorch ", e.content, re.M)
    ]
    assert unrun == []


def test_the_generated_pages_follow_the_code():
    for name, text_of in runpy.run_path(str(ROOT / "docs/generate.py"))["PAGES"].items():
        written = (ROOT / "docs/reference" / name).read_text("utf-8")
        assert written == text_of(), "run: python docs/generate.py"
