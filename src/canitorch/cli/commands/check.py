from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from canitorch.cli.options import AsJson, Results
from canitorch.errors import ExitCode


def command(
    paths: Annotated[
        list[Path], Argument(metavar="PATH...", help="Python files, notebooks or folders.")
    ],
    torch: Annotated[
        str | None,
        Option(
            metavar="RELEASES",
            help="List what stands between the code and these releases; exit 1 if anything does.",
        ),
    ] = None,
    everything: Annotated[bool, Option("--all", help="List every line.")] = False,
    results: Results = None,
    as_json: AsJson = False,
) -> ExitCode:
    """Read source code, and say which releases it rules out."""
    from canitorch.advice.check.answer import check_paths
    from canitorch.advice.check.document import check_document
    from canitorch.cli.check_findings import CheckPrinter
    from canitorch.cli.output import say_json
    from canitorch.project import find_project

    answer = check_paths(find_project(results), paths, torch)
    if as_json:
        say_json(check_document(answer))
    else:
        CheckPrinter(answer, everything).print()
    return ExitCode.FINDING if answer.blocked_targets else ExitCode.DONE
