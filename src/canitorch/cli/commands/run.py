from pathlib import Path
from typing import Annotated

from typer import Option

from canitorch.answers.gaps import gaps_of
from canitorch.answers.run import MAX_CASES, RunAnswer, news_between
from canitorch.cli.options import AsJson, CasePatterns, CellOptions, Results, ShardOption
from canitorch.cli.output import notes, respond, say, say_json
from canitorch.cli.running import cell_request
from canitorch.core.errors import ExitCode
from canitorch.core.project import find_project
from canitorch.core.text import counted
from canitorch.render.terminal import draw
from canitorch.site.site import refresh_site
from canitorch.subjects.cases.measuring import CaseRun
from canitorch.subjects.cases.model import FOUNDING


def command(
    cells: CellOptions,
    case: CasePatterns = None,
    force: Annotated[bool, Option("--force", help="Measure again what is stored.")] = False,
    shard: ShardOption = None,
    results: Results = None,
    out: Annotated[Path | None, Option(metavar="DIR", help="Where the site goes.")] = None,
    no_report: Annotated[
        bool, Option("--no-report", help="Leave out the site, and the grid at the end.")
    ] = False,
    as_json: AsJson = False,
) -> ExitCode:
    """Measure the cases, store the results and render the site.

    The default is the quick profile, on both devices. Only what the store lacks is run.
    """
    project = find_project(results, writing=True)
    run = CaseRun(project, case or [], force)
    summary = run.run(cell_request(cells, shard))
    is_whole = bool(case) or run.count <= MAX_CASES
    table = run.table_of([each.id for each in run.cases] if is_whole else FOUNDING)
    news = news_between(run.before, run.table, summary) if run.before else []
    counts = summary.ran, summary.reused, run.unexpected, gaps_of(summary)
    answer = RunAnswer(*counts, summary, table, is_whole, news)
    if not as_json:  # before the site, which takes a while
        respond(answer, in_json=False)
    notes(answer.problems())
    try:
        answer.report = None if no_report else refresh_site(project, out or project.site)
    finally:  # the results are stored, whatever becomes of the site
        if as_json:
            say_json(answer)
        else:
            say(f"Ran {counted(summary.ran, 'check')}, reused {summary.reused:,}.")
    if answer.report and not as_json:
        draw(answer.founding())
        say(f"Report: {answer.report}")
    return run.exit_code
