from typing import Annotated

from typer import Option

from canitorch.cli.options import AsJson, CellOptions
from canitorch.cli.trial_options import Arguments, Code, File, TrialOptions
from canitorch.errors import ExitCode


def command(
    trial: TrialOptions,
    cells: CellOptions,
    file: File = None,
    arguments: Arguments = None,
    code: Code = None,
    start: Annotated[
        str | None, Option("--from", metavar="RELEASE", help="The oldest release to consider.")
    ] = None,
    end: Annotated[
        str | None, Option("--to", metavar="RELEASE", help="The newest release to consider.")
    ] = None,
    as_json: AsJson = False,
) -> ExitCode:
    """Find the releases at which your code breaks, is fixed or gives another value.

    It searches all releases, or those of --torch, and can miss a short-lived change: `try --torch
    all` cannot. The local backend is no sandbox. Use --backend docker for code from strangers.
    """
    import shlex

    from canitorch.cli.output import say_json
    from canitorch.cli.trial_cells import judge_of, load_script, varied_cells
    from canitorch.cli.trial_summary import print_bisection
    from canitorch.matrix.loading import load_matrix
    from canitorch.project import find_project
    from canitorch.trial.bisecting import Bisection, between
    from canitorch.trial.documents import bisection_document
    from canitorch.trial.running import ScriptRunner
    from canitorch.trial.typos import refuse_typos, refuse_unparsed

    matrix = load_matrix(find_project().matrix_file)
    source, script = load_script(file, code, arguments, trial)
    with varied_cells(cells, trial, matrix, "all") as (selection, scheduler):
        candidates = between(selection.cells, matrix, start, end)
        refuse_typos(source, candidates)
        runner = ScriptRunner(scheduler, script, trial.timeout)
        bisection = Bisection(candidates, scheduler.offer, runner.run, judge_of(runner, trial))
        findings = bisection.search(matrix.names)
    refuse_unparsed(source, findings.behaviours)
    if as_json:
        say_json(bisection_document(findings, bisection.tested))
    else:
        subject = shlex.quote(file or "-") if code is None else "-c CODE"
        print_bisection(findings, bisection.tested, f"canitorch try {subject} --torch all")
    named = {cell.id for cell, given in [(candidates[0], start), (candidates[-1], end)] if given}
    if len(findings.measured) < 2 or (named | selection.by_name) & findings.problems.keys():
        return ExitCode.COULD_NOT_RUN
    return ExitCode.DONE
