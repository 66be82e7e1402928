from typing import Annotated

from typer import Argument, Option

from canitorch.cli.options import AsJson, Results
from canitorch.cli.output import say, say_json
from canitorch.cli.story import print_story
from canitorch.cli.tables import overview
from canitorch.lookup.story import script_to_show, table_to_show
from canitorch.results.document import cases_document
from canitorch.results.status import WITHOUT_GPU_MEANS


def command(
    case: Annotated[str | None, Argument(help="A case's id, or a glob.")] = None,
    script: Annotated[
        str | None, Option(metavar="CHECK", help="Print this check as a script that runs alone.")
    ] = None,
    results: Results = None,
    as_json: AsJson = False,
) -> None:
    """Print the stored results, or one case's whole story."""
    table = table_to_show(results, case)
    if script:
        say(script_to_show(table, script).rstrip())
    elif as_json:
        say_json(cases_document(table, table.cases))
    elif case and len(table.cases) == 1:
        print_story(table, table.cases[0])
    else:
        columns = {device: table.columns(device) for device in table.matrix.devices}
        say(overview(table, table.cases, columns))
        for device in columns:
            if not any(cell.device == device for cell in table.cells):
                say(f"not-run on {device}: {table.default_reason(device)}")
        if len(table.stored) > len(table.cells):
            say(WITHOUT_GPU_MEANS, "italic")
