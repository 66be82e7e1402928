import webbrowser
from pathlib import Path
from typing import Annotated

from typer import Option

from canitorch.cli.options import AsJson, Results
from canitorch.cli.output import note, say, say_json
from canitorch.core.project import find_project
from canitorch.site.site import render_site


def command(
    results: Results = None,
    out: Annotated[Path | None, Option(metavar="DIR", help="Where the site goes.")] = None,
    open_it: Annotated[bool, Option("--open", help="Open the site in your browser.")] = False,
    as_json: AsJson = False,
) -> None:
    """Render the stored results as a static site.

    An earlier site in that folder is replaced whole. A folder that holds other files is refused.
    """
    project = find_project(results)
    index = render_site(project, out or project.site)
    if as_json:
        say_json({"index": str(index)})
    else:
        say(f"Report: {index}")
    if open_it and not webbrowser.open(index.as_uri()):
        note(f"No browser could be started. Open {index.as_uri()} in one.")
