from typing import Annotated

from typer import Option

from canitorch.cli.options import AsJson, CellOptions, Results, Shard
from canitorch.errors import ExitCode


def command(
    cells: CellOptions,
    force: Annotated[bool, Option("--force", help="Measure again what is stored.")] = False,
    shard: Shard = None,
    results: Results = None,
    as_json: AsJson = False,
) -> ExitCode:
    """Measure every name, argument and operator dtype, for `api`, `check` and `why`.

    The default is the quick profile, on both devices. Only the cells that the store lacks are run.
    """
    from dataclasses import replace

    from canitorch.census.measuring import measure_census
    from canitorch.cli.gaps import note_gaps
    from canitorch.cli.output import say, say_json
    from canitorch.cli.scheduling import scheduled_cells
    from canitorch.matrix import shards
    from canitorch.matrix.loading import load_matrix
    from canitorch.project import find_project
    from canitorch.results.loading import open_store
    from canitorch.runner.tasks import fails_command
    from canitorch.text import counted

    project = find_project(results)
    matrix, store = load_matrix(project.matrix_file), open_store(project)
    share = shards.parse_shard(shard) if shard else (1, 1)
    with scheduled_cells(cells, matrix) as (selection, scheduler):
        selection = replace(selection, cells=shards.shard(selection.cells, *share))
        summary = measure_census(scheduler, selection.cells, store, force)

    note_gaps(summary.problems, matrix.names)
    if as_json:
        not_run = [{"cell": cell, "reason": str(why)} for cell, why in summary.problems.items()]
        counts = {"ran": len(summary.ran), "reused": len(summary.reused)}
        say_json(counts | {"changed": summary.changed, "not_run": not_run})
    else:
        news = f"Stored in {store.folder / 'census'}." if summary.changed else "Nothing changed."
        say(f"Measured {counted(len(summary.ran), 'cell')}, reused {len(summary.reused)}. {news}")
    return ExitCode.COULD_NOT_RUN if fails_command(selection, summary.problems) else ExitCode.DONE
