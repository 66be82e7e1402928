import shlex
from typing import Annotated

from typer import Option

from canitorch.cli.options import (
    AsJson,
    CellOptions,
    Code,
    File,
    Markdown,
    Pytest,
    ScriptArguments,
    TrialOptions,
)
from canitorch.cli.output import say, say_json
from canitorch.cli.trials import (
    command_to_share,
    open_trial,
    print_bisection,
    print_minimum,
    refuse_conflicts,
    script_arguments,
)
from canitorch.common.errors import ExitCode
from canitorch.trial.documents import bisection_document, minimum_document
from canitorch.trial.markdown import bisection_markdown, minimum_markdown
from canitorch.trial.sources import read_source


def command(
    options: TrialOptions,
    cells: CellOptions,
    file: File = None,
    arguments: ScriptArguments = None,
    code: Code = None,
    pytest: Pytest = None,
    start: Annotated[
        str | None, Option("--from", metavar="RELEASE", help="The oldest release to consider.")
    ] = None,
    end: Annotated[
        str | None, Option("--to", metavar="RELEASE", help="The newest release to consider.")
    ] = None,
    markdown: Markdown = False,
    as_json: AsJson = False,
) -> ExitCode:
    """Find the releases at which your code breaks, is fixed or gives another value.

    With --pytest, find the oldest release on which a library's tests pass. It searches all
    releases, or those of --torch, and can miss a short-lived change: `try --torch all` cannot.
    """
    refuse_conflicts(markdown, as_json, pytest, code)
    trial = open_trial(cells, options)
    if pytest is not None:
        minimum = trial.find_minimum(
            pytest, [*filter(None, [file]), *(arguments or [])], start, end
        )
        if as_json:
            say_json(minimum_document(minimum))
        elif markdown:
            say(minimum_markdown(minimum, command_to_share(trial)))
        else:
            print_minimum(minimum)
        return trial.exit_code

    source = read_source(file, code)
    findings, tested = trial.bisect(source, script_arguments(file, code, arguments), start, end)
    if as_json:
        say_json(bisection_document(findings, tested))
    elif markdown:
        say(bisection_markdown(findings, tested, command_to_share(trial), source.code))
    else:
        subject = shlex.quote(file or "-") if code is None else "-c CODE"
        print_bisection(findings, tested, f"canitorch try {subject} --torch all")
    return trial.exit_code
