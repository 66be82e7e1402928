"""Reads and checks matrix.yaml."""

from collections.abc import Iterator
from pathlib import Path

from packaging.requirements import Requirement
from pydantic import ValidationError

from canitorch.core.errors import BadInput, suggestion
from canitorch.core.files import MEGABYTE, read_text
from canitorch.core.matrix.model import DEVICES, MATRIX_FORMAT, Matrix
from canitorch.core.matrix.selectors import STANDARD_PROFILES, select_releases, select_terms
from canitorch.core.project import MATRIX_FILE, SHIPPED, Project
from canitorch.core.validation import Location, first_problem
from canitorch.core.yaml_text import parse_yaml

MAX_MATRIX_SIZE = 1 * MEGABYTE


def load_matrix(path: Path) -> Matrix:
    matrix = parse_matrix(read_text(path, MAX_MATRIX_SIZE), str(path))
    if path != SHIPPED / MATRIX_FILE:
        matrix._elsewhere = tuple(load_matrix(SHIPPED / MATRIX_FILE).names)
    return matrix


def load_project_matrix(project: Project) -> Matrix:
    """On the shipped matrix, a team's profiles still mean the team's releases."""
    own = load_matrix(project.matrix_file)
    if not project.on_shipped:
        return own
    shipped = load_matrix(SHIPPED / MATRIX_FILE)
    others = [each for each in shipped.releases if each.torch not in own.names]
    others = [each.model_copy(update={"pins": f"shipped {each.pins}"}) for each in others]
    profiles = {**STANDARD_PROFILES, **own.profiles}
    joined = {
        "devices": DEVICES,
        "profiles": {name: select_releases(own, name).names for name in profiles},
        "pins": own.pins | {f"shipped {name}": pins for name, pins in shipped.pins.items()},
        "companions": shipped.companions | own.companions,
        "libraries": shipped.libraries | own.libraries,
        "packages": shipped.packages | own.packages,
        "releases": (*own.releases, *others),
    }
    return own.model_copy(update=joined)


def parse_matrix(text: str, name: str) -> Matrix:
    document = parse_yaml(text, name)
    if document.data is None:
        raise BadInput(f"{name} is empty", "`canitorch init` writes one to start from.")

    def mistake(location: Location, cause: str, next_step: str) -> BadInput:
        return BadInput(f"{name}:{document.line_of(location)}: {cause}", next_step)

    known = str(MATRIX_FORMAT)
    if isinstance(document.data, dict) and (found := document.data.get("format", known)) != known:
        newer = isinstance(found, str) and found.isdigit()
        next_step = "Upgrade canitorch." if newer else f"Write format: {known}."
        raise mistake(("format",), f"format {found} is not known here", next_step)
    try:
        matrix = Matrix.model_validate(document.data)
    except ValidationError as error:
        raise mistake(*first_problem(error, Matrix)) from error
    for problem in _broken_references(matrix):
        raise mistake(*problem)
    return matrix


def _broken_references(matrix: Matrix) -> Iterator[tuple[Location, str, str]]:
    seen = set()
    users: dict[Location, str] = (
        {("nightly", "pins"): matrix.nightly.pins} if matrix.nightly else {}
    )
    for index, release in enumerate(matrix.releases):
        if release.torch in seen:
            yield ("releases", index), f"{release.torch} is listed twice", "Keep one."
        seen.add(release.torch)
        users["releases", index, "pins"] = release.pins
    for location, pins in users.items():
        if pins not in matrix.pins:
            yield location, f"no set of pins is named '{pins}'", suggestion(pins, matrix.pins)
        elif not any(Requirement(pin).name.lower() == "pytest" for pin in matrix.pins[pins]):
            yield ("pins", pins), f"'{pins}' lacks pytest, which runs the checks", "Add it."
    for profile, terms in matrix.profiles.items():
        try:
            select_terms(matrix, terms, profiles={})
        except BadInput as error:
            yield ("profiles", profile), f"profile '{profile}': {error.cause}", error.next_step
