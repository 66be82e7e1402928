from dataclasses import dataclass
from pathlib import Path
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
from canitorch.cli.output import note, say, say_json
from canitorch.cli.trials import (
    open_trial,
    print_findings,
    print_pairs,
    print_suite,
    refuse_conflicts,
    script_arguments,
)
from canitorch.cli.watch import keep_answering
from canitorch.common.errors import BadInput, ExitCode
from canitorch.common.project import find_knowledge
from canitorch.results.document import Json
from canitorch.trial.documents import findings_document, pairs_document, suite_document
from canitorch.trial.findings import Findings
from canitorch.trial.markdown import findings_markdown, pairs_markdown, suite_markdown
from canitorch.trial.pairs import Pairs
from canitorch.trial.sources import UserCode, read_source
from canitorch.trial.suite import SuiteTable
from canitorch.trial.trying import Trial


@dataclass(frozen=True)
class Output:
    html: Annotated[
        Path | None, Option(metavar="FILE", help="With --pytest, write the table as a page.")
    ] = None
    pin: Annotated[bool, Option("--pin", help="Print the specifier, however long.")] = False
    markdown: Markdown = False
    as_json: AsJson = False


def command(
    options: TrialOptions,
    cells: CellOptions,
    output: Output,
    file: File = None,
    arguments: ScriptArguments = None,
    code: Code = None,
    pytest: Pytest = None,
    watch: Annotated[
        bool, Option("--watch", help="Run again on each save, in warm cells, until Ctrl-C.")
    ] = False,
    explain: Annotated[
        bool, Option("--explain", help="Where the output changes, name the calls that change it.")
    ] = False,
    then: Annotated[
        str | None,
        Option(metavar="FILE", help="Run this on the files that the code wrote, for each pair."),
    ] = None,
) -> ExitCode:
    """Run your code on many releases, and say where it works, where it differs and what to pin.

    The default is the quick profile, on the CPU. The code can read your data, and change none of
    your files. For code from strangers, use --backend docker.
    """
    refuse_conflicts(output.markdown, output.as_json, pytest, code)
    if output.html and (pytest is None or output.html.is_dir()):
        raise BadInput("--html names a file for the table of --pytest", "Give both.")
    if watch and pytest is None and (code is not None or not Path(file or "-").is_file()):
        raise BadInput("--watch needs a file to watch", "Give the script's path, or --pytest.")
    if explain and (pytest is not None or cells.without_gpu):
        raise BadInput(
            "--explain compares the values of a script", "Drop --pytest or --without-gpu."
        )
    if then is not None and (pytest is not None or watch or explain or cells.without_gpu):
        raise BadInput(
            "--then runs two scripts once", "Drop --pytest, --watch, --explain or --without-gpu."
        )
    trial = open_trial(cells, options, warm=watch)
    if then is not None:
        scripts = read_source(file, code), read_source(then, None)
        _show_pairs(trial.run_pairs(*scripts, script_arguments(file, code, arguments)), output)
        return trial.exit_code

    def answer() -> tuple[Findings, Json]:
        if pytest is None:
            given = read_source(file, code), script_arguments(file, code, arguments)
            if explain:
                return _explained(trial, *given, output)
            findings = trial.run(*given)
            return findings, _show_script(findings, output, suggests=True)
        table = trial.run_tests(pytest, [*filter(None, [file]), *(arguments or [])])
        return table.findings, _show_suite(table, output)

    if watch:
        keep_answering(answer, trial, Path(pytest or file or ""), output.as_json)
    elif document := answer()[1]:
        say_json(document)
    return trial.exit_code


def _explained(
    trial: Trial, code: UserCode, arguments: list[str], output: Output
) -> tuple[Findings, Json]:
    from canitorch.cli.explanations import show_explanations  # a warm try has no time for these
    from canitorch.explain.explaining import Explainer

    explainer = Explainer(find_knowledge())
    findings = trial.run(code, arguments, explainer)
    document = _show_script(findings, output)
    shown = show_explanations(explainer.explanations, output.markdown, output.as_json)
    return findings, document | shown


def _show_script(findings: Findings, output: Output, suggests: bool = False) -> Json:
    """Gives the document if that is to be printed instead."""
    if output.as_json:
        return findings_document(findings)
    if output.markdown:
        say(findings_markdown(findings, output.pin))
    else:
        print_findings(findings, output.pin)
        if suggests and any(group.silent_change for group in findings.groups):
            say("To find the lines that cause the change, add --explain.")
    return {}


def _show_pairs(found: Pairs, output: Output) -> None:
    if output.as_json:
        say_json(pairs_document(found))
    elif output.markdown:
        say(pairs_markdown(found))
    else:
        print_pairs(found)


def _show_suite(table: SuiteTable, output: Output) -> Json:
    if output.markdown:
        say(suite_markdown(table, output.pin))
    elif not output.as_json:
        print_suite(table, output.pin)
    if output.html:
        from canitorch.report.suite_page import write_page  # Jinja2 is slow to import

        write_page(table, output.html)
        note(f"Report: {output.html}")
    return suite_document(table) if output.as_json else {}
