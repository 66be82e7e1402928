import os
from importlib.metadata import distribution
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from canitorch.ci.init import (
    MAKE_IT_REACHABLE,
    NAME,
    given_origin,
    installed_from,
    is_local,
    library_workflow,
    own_code_in,
)
from canitorch.cli.options import AsJson, InstallFrom
from canitorch.cli.output import note, say, say_json
from canitorch.core.errors import BadInput
from canitorch.core.files import write_atomically
from canitorch.core.matrix.loading import load_matrix
from canitorch.core.project import MATRIX_FILE, SHIPPED
from canitorch.trial.inputs.declared_range import with_declared

WORKFLOW = ".github/workflows/torch.yml"


def command(
    folder: Annotated[Path, Argument(help="The library's root.")] = Path(),
    tests: Annotated[
        str | None, Option(metavar="PATH", help="From there. The default is tests, test or all.")
    ] = None,
    install_from: InstallFrom = None,
    as_json: AsJson = False,
) -> None:
    """Write a GitHub workflow that holds a library to the torch range that it declares."""
    path, matrix = folder / WORKFLOW, load_matrix(SHIPPED / MATRIX_FILE)
    ends = str(with_declared("declared-min and declared-max", folder.absolute(), matrix))
    tests = tests or next((each for each in ("tests", "test") if (folder / each).is_dir()), ".")
    if not (folder / tests).exists():
        raise BadInput(f"--tests {tests}: no such file or folder in {folder}", "Check the path.")
    if os.path.lexists(path):
        raise BadInput(f"{path} exists already", "Edit it, or delete it first.")
    origin = given_origin(install_from) if install_from else installed_from(distribution(NAME))
    if not origin:
        raise BadInput("it is not known where this canitorch came from", "Add --install-from.")
    write_atomically(path, library_workflow(origin, source := own_code_in(folder), tests).encode())
    if is_local(origin):
        note(f"{path} names a path of this machine. {MAKE_IT_REACHABLE}", "caution")
    if as_json:
        say_json({"written": [WORKFLOW], "install_from": origin})
    else:
        say(f"Wrote {path}. It reads {source}, and runs {tests} on torch {ends}.")
