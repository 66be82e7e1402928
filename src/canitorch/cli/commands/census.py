from typing import Annotated

from typer import Option

from canitorch.cli.options import AsJson, CellOptions, Results, Shard
from canitorch.cli.output import say, say_json
from canitorch.cli.running import cell_request, not_run_document, note_gaps
from canitorch.common.errors import ExitCode
from canitorch.common.project import find_project
from canitorch.common.text import counted
from canitorch.matrix.loading import load_matrix
from canitorch.results.loading import open_store
from canitorch.runner.census import CensusRun, tables_named
from canitorch.runner.measuring import measure


def command(
    cells: CellOptions,
    table: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Only these tables, or all. See the manual's census page."),
    ] = None,
    force: Annotated[bool, Option("--force", help="Measure again what is stored.")] = False,
    shard: Shard = None,
    results: Results = None,
    as_json: AsJson = False,
) -> ExitCode:
    """Measure every name, argument and operator dtype, for `api`, `check` and `why`.

    The default is the quick profile, on both devices. Only the cells that the store lacks are run.
    """
    project = find_project(results, writing=True)
    matrix, store = load_matrix(project.matrix_file), open_store(project)
    run = CensusRun(matrix, store, tables_named(table or []), force)
    summary = measure(run, cell_request(cells, shard).for_own_code(), matrix)
    note_gaps(summary.problems, matrix.known)
    if as_json:
        counts = {"ran": summary.ran, "reused": summary.reused, "changed": summary.changed}
        say_json({**counts, "not_run": not_run_document(summary)})
    else:
        news = f"Stored in {store.folder / 'census'}." if summary.changed else "Nothing changed."
        say(f"Measured {counted(summary.ran, 'cell')}, reused {summary.reused}. {news}")
    return ExitCode.COULD_NOT_RUN if summary.could_not_run else ExitCode.DONE
