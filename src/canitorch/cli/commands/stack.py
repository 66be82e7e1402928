from typing import Annotated

from rich import box
from rich.table import Table as Grid
from typer import Argument, Option

from canitorch.census.architectures import reported_flavour
from canitorch.census.reading import load_census
from canitorch.cli.options import AsJson, Results
from canitorch.cli.output import say, say_json, styled
from canitorch.common.errors import ExitCode
from canitorch.common.project import find_knowledge
from canitorch.stack.fitting import StackQuestion, conflict_in_words
from canitorch.stack.questions import read_question
from canitorch.stack.releases import Release, ranges, releases_of

OF_LINUX = "CUDA, NumPy and C++ are those of the default wheel for Linux x86-64."


def command(
    releases: Annotated[
        list[str] | None, Argument(metavar="[RELEASES]", help="Such as 1.12, latest or '>=2'.")
    ] = None,
    python: Annotated[str | None, Option("--python-version", metavar="X.Y")] = None,
    gpu: Annotated[
        str | None, Option(metavar="NAME", help="Such as 'RTX 5090', A100, sm_86 or 8.6.")
    ] = None,
    platform: Annotated[
        str | None, Option(metavar="P", help="Such as linux-aarch64, windows or macos-arm64.")
    ] = None,
    packages: Annotated[
        list[str] | None,
        Option("--with", metavar="PIN", help="Such as torchvision==0.16.2 or 'numpy>=2'."),
    ] = None,
    results: Results = None,
    as_json: AsJson = False,
) -> ExitCode:
    """Say what goes with a release, or which releases fit a Python, platform or GPU."""
    tables = load_census(find_knowledge(results)).stack
    question = read_question(tables, releases or [], python, platform, gpu, packages or [])
    if as_json:
        say_json(question.document())
    else:
        print_stack(question)
    return ExitCode.DONE if question.fitting else ExitCode.FINDING


def print_stack(question: StackQuestion) -> None:
    fitting = question.fitting
    if not fitting:
        say(conflict_in_words(releases_of(question.tables), question.conflicting), "bold")
    elif len(fitting) > 1 and not question.has_wishes:
        _print_table(fitting)
    else:
        newest = fitting[-1]
        if question.has_wishes:
            newest_follows = " The newest:" if len(fitting) > 1 else ""
            say(f"Fits: torch {ranges(fitting)}.{newest_follows}", "bold")
            say(f"  {question.install(newest)}\n")
        _print_release(question, newest)
        if not question.has_wishes:
            say(f"\n  {question.install(newest)}")
    if others := question.with_other_builds:
        say(f"\nReported, with another build from PyTorch's own index: {ranges(others)}.", "italic")
        say(f"  {question.install(others[-1])}")
        _print_source(question, others[-1])


def _print_release(question: StackQuestion, release: Release) -> None:
    say(f"torch {release.torch} goes with", "bold")
    for heading, text in release.facts().items():
        say(styled(f"  {heading:<15}", "dim") + styled(text))
    if question.flavour(release):
        say("That this platform's build has code for the GPU is reported, and not measured.", "dim")
        _print_source(question, release)
    elif question.card:
        say(f"{question.card} runs its {release.kernels_for(question.card.capability)} code.")
    say(OF_LINUX, "dim")


def _print_source(question: StackQuestion, release: Release) -> None:
    if flavour := question.flavour(release):
        say(f"  Source: {reported_flavour(release.torch, int(flavour[2:])).source}", "dim")


def _print_table(releases: list[Release]) -> None:
    headings = ["Python", "NumPy", *releases[0].tables.matrix.companions, "CUDA", "GPU code"]
    grid = Grid("torch", *headings, box=box.SIMPLE_HEAD, show_edge=False)
    for each in releases:
        facts = each.facts()
        grid.add_row(each.torch, *(styled(facts.get(heading, "")) for heading in headings))
    say(grid)
    say(OF_LINUX, "dim")
