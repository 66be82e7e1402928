"""Opens a project's matrix, cases and store."""

from canitorch.catalog.reading import load_cases
from canitorch.matrix.loading import load_matrix
from canitorch.project import Project
from canitorch.results.store import Store
from canitorch.results.table import Table


def open_store(project: Project) -> Store:
    return Store(project.results, project.results_beneath)


def load_table(project: Project) -> Table:
    matrix = load_matrix(project.matrix_file)
    return Table(matrix, load_cases(project.cases), open_store(project).read())
