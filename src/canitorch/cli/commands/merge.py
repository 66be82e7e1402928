from pathlib import Path
from typing import Annotated

from typer import Argument

from canitorch.cli.options import AsJson, Results


def command(
    sources: Annotated[list[Path], Argument(help="Result files of bundles, and whole stores.")],
    results: Results = None,
    as_json: AsJson = False,
) -> None:
    """Take in results from other machines. Where two disagree, both are kept and shown."""
    from canitorch.cli.merge_summary import print_merge
    from canitorch.matrix.loading import load_matrix
    from canitorch.project import find_project
    from canitorch.results.loading import load_table, open_store
    from canitorch.service.merging import merge_sources

    project = find_project(results)
    merged = merge_sources(sources, open_store(project), load_matrix(project.matrix_file))
    print_merge(load_table(project), merged, as_json)
