from collections.abc import Sequence
from typing import Annotated

from typer import Argument, Option

from canitorch.cli.options import AsJson, CasePatterns, DeviceOption, Results
from canitorch.cli.output import say, say_json
from canitorch.cli.values import print_findings
from canitorch.common.errors import BadInput
from canitorch.common.project import find_project
from canitorch.lookup.diff import Comparison, compare, document
from canitorch.lookup.diff_wording import NO_CHANGE, news_markdown, sections
from canitorch.results.status import WITHOUT_GPU_MEANS


def command(
    before: Annotated[str, Argument(help="A release, or a store's folder.")],
    after: Annotated[str | None, Argument(help="Another of the same kind.")] = None,
    device: DeviceOption = None,
    case: CasePatterns = None,
    results: Results = None,
    markdown: Annotated[bool, Option("--markdown", help="Print Markdown.")] = False,
    as_json: AsJson = False,
) -> None:
    """List what changed between two releases, or between two stores.

    One release alone is compared with the release before it, and one store with the project's.
    """
    if markdown and as_json:
        raise BadInput("--markdown and --json are two formats", "Choose one.")
    sides = [before] if after is None else [before, after]
    comparisons = compare(find_project(results), sides, device, case or [])
    if as_json:
        say_json(document(comparisons))
    elif markdown:
        say(news_markdown(comparisons).rstrip())
    else:
        print_changes(comparisons)


def print_changes(comparisons: Sequence[Comparison]) -> None:
    for index, comparison in enumerate(comparisons):
        say(("\n" if index else "") + comparison.title, "bold underline")
        if not comparison.changes and not comparison.values:
            say(NO_CHANGE)
        for kind, rows in sections(comparison).items():
            say(f"\n{kind.heading}", "bold")
            for row in rows:
                say(f"  {row.what} on {row.where}: {row.change}")
                if row.detail:
                    say(f"    {row.detail}", "dim")
        if comparison.values:
            say("\nChanged values", "bold")
            rest = f"canitorch values {comparison.after} --from {comparison.before}"
            print_findings(comparison.values, rest)
        if comparison.checkpoints:
            say("\nCheckpoints", "bold")
        for transfer in comparison.checkpoints:
            say(f"  {transfer.summary}")
            for trouble in transfer.troubles:
                say(f"    {trouble.what}: {trouble.outcome}")
                if trouble.message:
                    say(f"      {trouble.message}", "dim")
        if comparison.is_without_gpu:
            say(f"\n{WITHOUT_GPU_MEANS}", "italic")
