from typing import Annotated

from typer import Argument

from canitorch.cli.options import AsJson, Results


def command(
    case: Annotated[str | None, Argument(help="A case's id, or a glob.")] = None,
    results: Results = None,
    as_json: AsJson = False,
) -> None:
    """Print the stored results, or one case's whole story."""
    from canitorch.catalog.reading import select_cases
    from canitorch.cli.output import say, say_json
    from canitorch.cli.story import print_story
    from canitorch.cli.tables import overview
    from canitorch.project import find_project
    from canitorch.results.document import cases_document
    from canitorch.results.loading import load_table

    table = load_table(find_project(results))
    cases = select_cases(table.cases, [case] if case else [])
    if as_json:
        say_json(cases_document(table, cases))
    elif case and len(cases) == 1:
        print_story(table, cases[0])
    else:
        say(
            overview(
                table, cases, {device: table.columns(device) for device in table.matrix.devices}
            )
        )
        for device in table.matrix.devices:
            if not any(cell.device == device for cell in table.cells.values()):
                say(f"not-run on {device}: {table.default_reason(device)}")
