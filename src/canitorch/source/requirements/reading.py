"""Tells packaging files by name, and picks the reader. Each reader's library is slow to import."""

import re
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path

from canitorch.core.errors import BadInput
from canitorch.core.files import MEGABYTE
from canitorch.source.notebooks import MAX_NOTEBOOK_SIZE, NOTEBOOK_SUFFIX
from canitorch.source.requirements.model import Declarations, read_file

NAMES = (
    *("*requirements*.txt", "*requirements*.in", "*conda*.txt", "spec-file.txt"),
    *("pyproject.toml", "pipfile", "setup.py", "setup.cfg"),
    *("environment*.yml", "environment*.yaml"),
)
LOCKS = ("uv.lock", "poetry.lock", "pdm.lock", "pylock.toml", "pylock.*.toml", "pipfile.lock")
DOCKERFILES = ("dockerfile", "dockerfile[._-]*", "*.dockerfile", "containerfile")
NO_DOCKERFILES = (".py", ".md", ".dockerignore")
MAX_LOCK_SIZE = 20 * MEGABYTE
YAML_SUFFIXES = (".yml", ".yaml")
CONDA_ENVIRONMENT = re.compile(r"^dependencies:.*\n(?:[ \t]*(?:#.*)?\n)*+[ \t]*- ", re.MULTILINE)
CONDA_LIST = re.compile(
    r"^(?:@EXPLICIT|# \$ conda create|(?:# *Name|Package) +Version|[\w.-]++=[\w.]++=\w)",
    re.MULTILINE,
)


def is_packaging_file(path: Path) -> bool:
    if _is_named(path, *NAMES, *LOCKS, f"*{NOTEBOOK_SUFFIX}") or _is_dockerfile(path):
        return True
    if path.suffix in YAML_SUFFIXES and path.is_file():  # people name these after their project
        with suppress(BadInput):
            return bool(CONDA_ENVIRONMENT.search(read_file(path)))
    return path.parent.name == "requirements" and path.suffix in (".txt", ".in")


def read_declarations(path: Path) -> Declarations:
    """Raises BadInput for a file that is broken as a whole."""
    name = path.name.lower()
    if name.endswith(NOTEBOOK_SUFFIX):
        from canitorch.source.requirements.install_commands import read_notebook

        return read_notebook(path, read_file(path, MAX_NOTEBOOK_SIZE))
    if _is_named(path, *LOCKS):
        from canitorch.source.requirements.lock_files import read_lock, read_pipfile_lock

        read = read_pipfile_lock if name == "pipfile.lock" else read_lock
        return read(path, read_file(path, MAX_LOCK_SIZE))
    text = read_file(path)
    if _is_dockerfile(path):
        from canitorch.source.requirements.install_commands import read_dockerfile

        return read_dockerfile(path, text)
    if name in ("setup.py", "setup.cfg"):
        from canitorch.source.requirements.setuptools_files import read_setup_cfg, read_setup_py

        return (read_setup_py if name == "setup.py" else read_setup_cfg)(path, text)
    if name in ("pyproject.toml", "pipfile"):
        from canitorch.source.requirements.toml_files import read_pipfile, read_pyproject

        return (read_pipfile if name == "pipfile" else read_pyproject)(path, text)
    is_yaml = path.suffix.lower() in YAML_SUFFIXES
    if is_yaml or _is_named(path, "*conda*", "spec-file.txt") or CONDA_LIST.search(text):
        from canitorch.source.requirements.conda_files import read_environment, read_list

        return (read_environment if is_yaml else read_list)(path, text)
    from canitorch.source.requirements.pip_files import read_pip_text

    return read_pip_text(path, text)


def _is_named(path: Path, *patterns: str) -> bool:
    return any(fnmatchcase(path.name.lower(), each) for each in patterns)


def _is_dockerfile(path: Path) -> bool:
    return _is_named(path, *DOCKERFILES) and path.suffix not in NO_DOCKERFILES
