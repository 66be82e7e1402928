"""Installs the programs that check GitHub workflows and are not on PyPI."""

from pathlib import Path

from canitorch.envs.builder import BuildFailed
from canitorch.envs.builder.conda import install_from_conda_forge
from canitorch.errors import CouldNotRun

# actionlint hands each `run:` script to shellcheck.
CONDA_PACKAGES = ("actionlint 1.7.*", "shellcheck")
ZIZMOR = "zizmor==1.32.0"


def install_actionlint(prefix: Path) -> Path:
    """Returns the folder of its programs."""
    programs = prefix / "bin"
    if not all((programs / each.split()[0]).exists() for each in CONDA_PACKAGES):
        try:
            install_from_conda_forge(CONDA_PACKAGES, [], prefix, prefix / ".index")
        except BuildFailed as error:
            raise CouldNotRun(str(error)) from error
    return programs
