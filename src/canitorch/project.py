"""Finds the matrix, cases and results that a command works on."""

from dataclasses import dataclass
from pathlib import Path

import platformdirs

MATRIX_FILE = "matrix.yaml"
_PACKAGE = Path(__file__).parent
# A wheel carries the project's data inside the package; a checkout has it at its root.
SHIPPED = _PACKAGE / "shipped" if (_PACKAGE / "shipped").is_dir() else _PACKAGE.parents[1]
SHIPPED_RESULTS = SHIPPED / "reports/results"


@dataclass(frozen=True)
class Project:
    root: Path  # holds matrix.yaml and cases/
    results: Path  # the store that is written
    results_beneath: tuple[Path, ...]  # stores that are only read
    site: Path
    census_beneath: tuple[Path, ...] = ()  # further stores, from which only names and dtypes come

    @property
    def matrix_file(self) -> Path:
        return self.root / MATRIX_FILE

    @property
    def cases(self) -> Path:
        return self.root / "cases"

    @property
    def is_shipped(self) -> bool:
        """True outside any project: `root` is then part of the package, and is never written."""
        return not self.site.is_relative_to(self.root / "reports")


def find_project(results: Path | None = None) -> Project:
    """The nearest project at or above the working directory, or else the shipped one."""
    here = Path.cwd()
    beneath = () if results else (SHIPPED_RESULTS,)
    for folder in (here, *here.parents):
        if (folder / MATRIX_FILE).is_file():
            reports = folder / "reports"
            own = results or reports / "results"
            census = tuple(each for each in beneath if each != own)
            return Project(folder, own, (), reports / "site", census)
    user = platformdirs.user_data_path("canitorch")
    return Project(SHIPPED, results or user / "results", beneath, user / "site")
