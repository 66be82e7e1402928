"""The files that start a team's own matrix."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from string import Template

from canitorch.errors import BadInput
from canitorch.files import write_atomically
from canitorch.matrix.model import Matrix
from canitorch.project import MATRIX_FILE
from canitorch.service.matrix_edit import release_entry
from canitorch.service.origin import NAME

TEMPLATES = Path(__file__).parent / "template"
REQUIREMENTS = "requirements-canitorch.txt"
COPIED = {
    "cases/test_integer_division.py": "case.txt",
    "noxfile.py": "noxfile.txt",
    ".github/workflows/canitorch.yml": "workflow.yml",
    ".gitignore": "gitignore.txt",
}


def project_files(known: Matrix, releases: Sequence[str], origin: str | None) -> dict[str, str]:
    """By path, with matrix.yaml last: a start that was cut short can then be made again."""
    files = {path: (TEMPLATES / name).read_text("utf-8") for path, name in COPIED.items()}
    requirement = f"{NAME} @ {origin}" if origin else f"# {NAME} @ ADDRESS"
    files[REQUIREMENTS] = f"# What the workflow installs. nox comes with it.\n{requirement}\n"
    return files | {MATRIX_FILE: _matrix_text(known, releases)}


def write_project(folder: Path, files: dict[str, str]) -> list[str]:
    """Overwrites nothing. Returns the files that were there already with other contents."""
    if folder.exists() and not folder.is_dir():
        raise BadInput(f"{folder} is a file", "Name a folder.")
    if os.path.lexists(folder / MATRIX_FILE):
        raise BadInput(f"{folder / MATRIX_FILE} exists already", "Edit it, or name another folder.")
    kept = []
    for name, text in files.items():
        path = folder / name
        if not os.path.lexists(path):
            write_atomically(path, text.encode())
        elif not path.is_file() or path.read_bytes() != text.encode():
            kept.append(name)
    return kept


def _matrix_text(known: Matrix, names: Sequence[str]) -> str:
    by_name = {release.torch: release for release in known.releases}
    releases = [by_name[name] for name in names if name in by_name]
    if len(releases) < len(names):
        raise BadInput("a new matrix takes releases only", "Add the nightly to it afterwards.")
    used = dict.fromkeys(release.pins for release in releases)
    return Template((TEMPLATES / "matrix.txt").read_text("utf-8")).substitute(
        oldest=releases[0].torch,
        pins="\n".join(f"  {name}: {json.dumps(known.pins[name])}" for name in used),
        releases="\n".join(f"  - {release_entry(release)}" for release in releases),
    )
