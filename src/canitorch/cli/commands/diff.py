from typing import Annotated

from typer import Argument, Option

from canitorch.cli.options import AsJson, CasePatterns, DeviceOption, Results
from canitorch.errors import BadInput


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
    from canitorch.cli.changes import print_changes
    from canitorch.cli.output import say, say_json
    from canitorch.project import find_project
    from canitorch.service.comparing import compare
    from canitorch.service.markdown import news_markdown
    from canitorch.service.news import document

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
