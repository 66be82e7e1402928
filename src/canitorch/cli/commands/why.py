import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from canitorch.answers.why.answer import Why
from canitorch.answers.why.paste import read_paste
from canitorch.cli.options import AsJson, Results
from canitorch.cli.output import note, respond
from canitorch.core.errors import ExitCode
from canitorch.core.garbage_collector import garbage_collector_paused
from canitorch.core.project import find_knowledge


@garbage_collector_paused()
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
    python: Annotated[
        Path | None,
        Option(metavar="PATH", help="Read the versions from the environment in which it failed."),
    ] = None,
    results: Results = None,
    as_json: AsJson = False,
) -> ExitCode:
    """Say what causes an error, and what to do about it."""
    if not given and sys.stdin.isatty():
        note("Paste the traceback, then press Ctrl-D (on Windows, Ctrl-Z and Enter).")
    environment = None
    if python:
        from canitorch.subjects.installs.environment import Environment  # slow to import

        environment = Environment(python)
    answer = Why(find_knowledge(results), environment).answer(read_paste(given or []), torch)
    respond(answer, as_json)
    return ExitCode.DONE if answer.is_found else ExitCode.FINDING
