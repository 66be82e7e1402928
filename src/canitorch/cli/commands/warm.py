from typing import Annotated, Literal

from packaging.version import Version
from typer import Argument

from canitorch.cells.backends.warm.client import ask_holder, memory_budget
from canitorch.cli.options import AsJson, Torch
from canitorch.cli.output import say, say_json
from canitorch.core.matrix.loading import load_matrix
from canitorch.core.matrix.model import NIGHTLY
from canitorch.core.matrix.selectors import select_releases
from canitorch.core.project import find_project
from canitorch.core.text import counted, gigabytes


def command(
    action: Annotated[Literal["list", "stop"], Argument(help="What to do with them.")] = "list",
    torch: Torch = None,
    as_json: AsJson = False,
) -> None:
    """List or stop the processes that --warm keeps alive."""
    releases = None
    if torch is not None:
        releases = select_releases(load_matrix(find_project().matrix_file), torch).names
    answer = ask_holder(action, releases)
    cells = sorted(answer["cells"], key=lambda e: Version(e["torch"].replace(NIGHTLY, "999")))
    memory = sum(each["memory"] for each in cells)
    if as_json:
        say_json(answer | {"cells": cells, "memory": memory, "budget": int(memory_budget())})
    elif not cells:
        say("No cell is warm.")
    elif action == "stop":
        say(f"Stopped {counted(len(cells), 'warm cell')}, which held {gigabytes(memory)}.")
    else:
        of_budget = f"{gigabytes(memory)} of {gigabytes(memory_budget())}"
        say(f"{counted(len(cells), 'warm cell')}: {of_budget}.", "strong")
        for each in cells:
            state = "running" if each["busy"] else f"idle {each['idle_seconds']} s"
            extras = f"  with {', '.join(each['extras'])}" if each["extras"] else ""
            cell = f"{each['torch']:<8} Python {each['python']:<5} {each['backend']:<7}"
            say(f"{cell}{each['memory'] / 1e6:>4.0f} MB  {state}{extras}")
