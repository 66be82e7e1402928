from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

from typer import Option

from canitorch.answers.trial.pairs import PairsAnswer
from canitorch.answers.trial.script import TryAnswer
from canitorch.answers.trial.suites import SuiteAnswer
from canitorch.cli.options import (
    AsJson,
    CellOptions,
    CodeOption,
    Markdown,
    Pytest,
    ScriptArgument,
    ScriptArguments,
    TrialOptions,
    Verbose,
)
from canitorch.cli.output import note, respond
from canitorch.cli.trials import open_trial, refuse_conflicts, script_arguments
from canitorch.cli.watch import keep_answering
from canitorch.core.errors import BadInput, ExitCode
from canitorch.core.project import find_knowledge
from canitorch.source.settings import project_root, read_settings
from canitorch.trial.inputs.user_code import read_source
from canitorch.trial.trial import Trial


@dataclass(frozen=True)
class Output:
    html: Annotated[
        Path | None, Option(metavar="FILE", help="With --pytest, write the table as a page.")
    ] = None
    pin: Annotated[bool, Option("--pin", help="Print the pin for pip, however long.")] = False
    markdown: Markdown = False
    as_json: AsJson = False


def command(
    options: TrialOptions,
    cells: CellOptions,
    output: Output,
    file: ScriptArgument = None,
    arguments: ScriptArguments = None,
    code: CodeOption = None,
    pytest: Pytest = None,
    watch: Annotated[bool, Option("--watch", help="Run again on each save, until Ctrl-C.")] = False,
    explain: Annotated[
        bool, Option("--explain", help="Where the output changes, name the calls that change it.")
    ] = False,
    then: Annotated[
        str | None,
        Option(metavar="FILE", help="Run this on the files that the code wrote, for each pair."),
    ] = None,
    against: Annotated[
        str | None,
        Option(metavar="REF|FOLDER", help="Run this earlier code on the older of two releases."),
    ] = None,
    same_draws: Annotated[
        bool, Option("--same-draws", help="With --against, give both the same random numbers.")
    ] = False,
    verbose: Verbose = False,
) -> ExitCode:
    """Run your code on many releases, and say where it works, where it differs and what to pin.

    Without --torch it takes five releases, on the CPU. Each is downloaded once.
    The code can read your data, and change none of
    your files. For code from strangers, use --backend docker.
    """
    refuse_conflicts(output.markdown, output.as_json, pytest, code)
    if output.html and (pytest is None or output.html.is_dir()):
        raise BadInput("--html names a file for the table of --pytest", "Give both.")
    if watch and pytest is None and (code is not None or not Path(file or "-").is_file()):
        raise BadInput("--watch needs a file to watch", "Give the script's path, or --pytest.")
    if (explain or same_draws) and (pytest is not None or cells.without_gpu):
        raise BadInput(
            "--explain compares the values of a script", "Drop --pytest or --without-gpu."
        )
    if then is not None and (pytest is not None or watch or explain or cells.without_gpu):
        raise BadInput(
            "--then runs two scripts once", "Drop --pytest, --watch, --explain or --without-gpu."
        )
    if against is None and same_draws:
        raise BadInput("--same-draws compares two versions of the code", "Add --against HEAD.")
    if against is not None and (
        watch or then or cells.without_gpu or options.as_of or options.warm
    ):
        raise BadInput(
            "--against runs each side once, with the packages of its time",
            "Drop --watch, --warm, --then, --as-of or --without-gpu.",
        )
    if pytest is not None and cells.torch is None and not cells.python:
        cells = replace(
            cells, torch=read_settings(project_root(Path(pytest.partition("::")[0]))).torch
        )
    trial = open_trial(cells, options, watch, pytest or file)
    if against is not None and pytest is None:
        from canitorch.cli.against import compare_script  # a warm try has no time to import it

        given = read_source(file, code), script_arguments(file, code, arguments)
        compared = compare_script(trial, against, *given, explain, same_draws)
        respond(compared, output.as_json, output.markdown)
        return ExitCode.DONE if compared.is_same else trial.exit_code
    if then is not None:
        scripts = read_source(file, code), read_source(then, None)
        found = trial.run_pairs(*scripts, script_arguments(file, code, arguments))
        respond(PairsAnswer(found), output.as_json, output.markdown)
        return trial.exit_code

    def answer() -> TryAnswer:
        if pytest is not None:
            return _of_suite(
                trial, pytest, [*filter(None, [file]), *(arguments or [])], output, against
            )
        given = read_source(file, code), script_arguments(file, code, arguments)
        findings, traces = trial.run(*given, is_traced=explain)
        if not explain:
            return TryAnswer(
                findings,
                output.pin,
                suggests_explaining=not output.markdown,
                knowledge=find_knowledge(),
                shows_tracebacks=verbose,
            )
        # A warm try has no time to import these.
        from canitorch.answers.trial.explanations import ExplainedAnswer, explanation_of

        explained = [explanation_of(each, find_knowledge()) for each in traces]
        return ExplainedAnswer(findings, output.pin, traces=explained)

    if watch:
        keep_answering(answer, trial, Path(pytest or file or ""), output.as_json, output.markdown)
    else:
        respond(answer(), output.as_json, output.markdown)
    return trial.exit_code


def _of_suite(
    trial: Trial, path: str, arguments: list[str], output: Output, against: str | None
) -> SuiteAnswer:
    if against is None:
        table = trial.run_tests(path, arguments)
    else:
        from canitorch.cli.against import comparison

        with comparison(trial, against) as sides:
            table = sides.run_tests(path, arguments)
    if output.html:
        from canitorch.site.suite_page import write_page  # Jinja2 is slow to import

        write_page(table, output.html)
        note(f"Report: {output.html}")
    return SuiteAnswer(table.findings, output.pin, has_pin=against is None, table=table)
