import shlex
from importlib.metadata import distribution
from pathlib import Path
from typing import Annotated

from typer import Argument

from canitorch.ci.init import (
    MAKE_IT_REACHABLE,
    NAME,
    REQUIREMENTS,
    given_origin,
    installed_from,
    is_local,
    project_files,
    write_project,
)
from canitorch.cli.options import AsJson, InstallFrom, Torch
from canitorch.cli.output import note, say, say_json
from canitorch.core.matrix.loading import load_matrix
from canitorch.core.matrix.selectors import select_releases
from canitorch.core.project import MATRIX_FILE, SHIPPED

STARTING_RELEASES = "1.5.1,latest"  # the example case differs between the two


def command(
    folder: Annotated[Path, Argument(help="Where the project goes.")] = Path(),
    torch: Torch = None,
    install_from: InstallFrom = None,
    as_json: AsJson = False,
) -> None:
    """Start your own table of cases. To test a library in CI, use `workflow` instead.

    It writes matrix.yaml, an example case, a noxfile and a scheduled job.
    No file is overwritten. The default releases are 1.5.1 and the latest.
    """
    known = load_matrix(SHIPPED / MATRIX_FILE)
    releases = select_releases(known, STARTING_RELEASES if torch is None else torch).names
    origin = given_origin(install_from) if install_from else installed_from(distribution(NAME))
    files = project_files(known, releases, origin)
    kept = write_project(folder, files)
    written = [name for name in files if name not in kept]
    for name in kept:
        note(f"Kept your {name}. Add to it what you need of this:\n\n{files[name]}", "caution")
    if not origin or is_local(origin):
        has = "names a path of this machine" if origin else "names no source for canitorch"
        note(f"{REQUIREMENTS} {has}. {MAKE_IT_REACHABLE}", "caution")
    if as_json:
        say_json({"written": written, "kept": kept, "install_from": origin})
        return
    for name in written:
        say(f"Wrote {folder / name}")
    elsewhere = "" if folder == Path() else f"cd {shlex.quote(str(folder))} && "
    say(f"Next: {elsewhere}canitorch run")
