from pathlib import Path
from typing import Annotated

from typer import Option

from canitorch.cli.options import AsJson, CellOptions
from canitorch.cli.trial_options import Arguments, Code, File, TrialOptions
from canitorch.errors import BadInput, ExitCode


def command(
    trial: TrialOptions,
    cells: CellOptions,
    file: File = None,
    arguments: Arguments = None,
    code: Code = None,
    pytest: Annotated[
        str | None, Option(metavar="PATH", help="Run a library's own tests instead of a script.")
    ] = None,
    html: Annotated[
        Path | None, Option(metavar="FILE", help="With --pytest, write the table as a page.")
    ] = None,
    markdown: Annotated[bool, Option("--markdown", help="Print a table for a bug report.")] = False,
    as_json: AsJson = False,
) -> ExitCode:
    """Run your code on many releases, and say where it works, where it differs and what to pin.

    The default is the quick profile, on the CPU. The local backend is no sandbox: the code can do
    all that you can. Use --backend docker for code from strangers.
    """
    from canitorch.cli.output import note, say, say_json
    from canitorch.cli.trial_cells import load_script, try_script, varied_cells
    from canitorch.cli.trial_summary import print_findings, print_suite
    from canitorch.matrix.loading import load_matrix
    from canitorch.project import find_project
    from canitorch.trial.documents import findings_document, suite_document
    from canitorch.trial.markdown import findings_markdown, suite_markdown
    from canitorch.trial.suite import pack_suite, run_suite

    if markdown and as_json:
        raise BadInput("--markdown and --json both want standard output", "Choose one.")
    if pytest is not None and code is not None:
        raise BadInput("-c and --pytest both say what to run", "Choose one.")
    if html and (pytest is None or html.is_dir()):
        raise BadInput("--html names a file for the table of --pytest", "Give both.")
    matrix = load_matrix(find_project().matrix_file)

    if pytest is None:
        source, script = load_script(file, code, arguments, trial)
        findings, selection = try_script(source, script, cells, trial, matrix)
        if as_json:
            say_json(findings_document(findings))
        elif markdown:
            say(findings_markdown(findings))
        else:
            print_findings(findings)
        return findings.exit_code(selection)

    suite = pack_suite(pytest, trial.include or [])
    passed_on = [*filter(None, [file]), *(arguments or [])]
    with varied_cells(cells, trial, matrix) as (selection, scheduler):
        table = run_suite(scheduler, selection.cells, suite, passed_on, trial.timeout, matrix.names)
    if as_json:
        say_json(suite_document(table))
    elif markdown:
        say(suite_markdown(table))
    else:
        print_suite(table)
    if html:
        from canitorch.trial.suite_page import write_page

        write_page(table, html)
        note(f"Report: {html}")
    return table.findings.exit_code(selection)
