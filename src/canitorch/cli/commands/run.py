from pathlib import Path
from typing import Annotated

from typer import Option

from canitorch.cli.options import AsJson, CasePatterns, CellOptions, Results, Shard
from canitorch.errors import BadInput, ExitCode


def command(
    cells: CellOptions,
    case: CasePatterns = None,
    force: Annotated[bool, Option("--force", help="Measure again what is stored.")] = False,
    shard: Shard = None,
    results: Results = None,
    out: Annotated[Path | None, Option(metavar="DIR", help="Where the site goes.")] = None,
    no_report: Annotated[bool, Option("--no-report", help="Do not render the site.")] = False,
    as_json: AsJson = False,
) -> ExitCode:
    """Measure the cases, store the results and render the site.

    The default is the quick profile, on both devices. Only what the store lacks is run.
    """
    from dataclasses import replace

    from canitorch.catalog.reading import load_cases, select_cases
    from canitorch.cli.run_summary import print_run
    from canitorch.cli.scheduling import scheduled_cells
    from canitorch.matrix import shards
    from canitorch.matrix.loading import load_matrix
    from canitorch.project import find_project
    from canitorch.results.loading import open_store
    from canitorch.results.table import Table
    from canitorch.runner.cases import measure_cases, unexpected_failures
    from canitorch.runner.tasks import fails_command

    project = find_project(results)
    matrix, every_case = load_matrix(project.matrix_file), load_cases(project.cases)
    if not every_case:
        raise BadInput(f"{project.cases} holds no case", "Add a test_*.py file, or use `new`.")
    cases, store = select_cases(every_case, case or []), open_store(project)
    share = shards.parse_shard(shard) if shard else (1, 1)
    with scheduled_cells(cells, matrix) as (selection, scheduler):
        selection = replace(selection, cells=shards.shard(selection.cells, *share))
        summary = measure_cases(scheduler, selection.cells, cases, store, force)

    table = Table(matrix, every_case, summary.stored)
    index = None
    if not no_report:
        from canitorch.report.site import refresh_site

        index = refresh_site(project, table, out or project.site)
    table = Table(matrix, every_case, summary.stored, summary.reasons)
    unexpected = unexpected_failures(table, cases, summary)
    print_run(table, cases, selection, summary, unexpected, index, as_json)
    if summary.unmeasured or fails_command(selection, summary.problems):
        return ExitCode.COULD_NOT_RUN
    return ExitCode.FINDING if unexpected else ExitCode.DONE
