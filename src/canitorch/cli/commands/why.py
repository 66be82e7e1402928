import sys
from typing import Annotated

from typer import Argument, Option

from canitorch.cli.options import AsJson, Results
from canitorch.errors import ExitCode
from canitorch.memory import without_collector


@without_collector()
def command(
    given: Annotated[
        list[str] | None,
        Argument(
            metavar="[FILE|-|WORDS]",
            help="A traceback or log, one error line, or plain words. The default is stdin.",
        ),
    ] = None,
    torch: Annotated[
        str | None,
        Option("--torch", metavar="RELEASE", help="Your release, to pick the workaround."),
    ] = None,
    results: Results = None,
    as_json: AsJson = False,
) -> ExitCode:
    """Find the known case behind a traceback, a log or a few words."""
    from canitorch.advice.paste import read_paste
    from canitorch.advice.why import Why
    from canitorch.advice.why_document import answer_document
    from canitorch.cli.output import note, say_json
    from canitorch.cli.why_answer import print_answer
    from canitorch.matrix.selectors import select_release
    from canitorch.project import find_project
    from canitorch.results.loading import load_table

    if not given and sys.stdin.isatty():
        note("Paste the traceback, then press Ctrl-D (on Windows, Ctrl-Z and Enter).")
    text = read_paste(given or [])
    project = find_project(results)
    table = load_table(project)
    release = None if torch is None else select_release(table.matrix, torch)
    answer = Why(project, table).answer(text, release)
    if as_json:
        say_json(answer_document(table, answer))
    else:
        print_answer(table, answer)
    return ExitCode.DONE if answer.is_found else ExitCode.FINDING
