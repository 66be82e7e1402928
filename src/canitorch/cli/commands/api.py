from typing import Annotated, Literal

from typer import Argument, Option

from canitorch.cli.options import AsJson, Results


def command(
    name: Annotated[str, Argument(help="Such as torch.mm, F.gelu, nn.SiLU or Tensor.mT.")],
    device: Annotated[Literal["cpu", "cuda"], Option(help="The device of the dtypes.")] = "cpu",
    results: Results = None,
    as_json: AsJson = False,
) -> None:
    """Print the releases that have a name, with its arguments and dtypes."""
    from canitorch.advice.api import api_document, full_name
    from canitorch.census.reading import load_census
    from canitorch.cli.api_answer import print_api
    from canitorch.cli.output import say_json
    from canitorch.project import find_project

    census = load_census(find_project(results))
    answer = api_document(census, full_name(census, name), device)
    if as_json:
        say_json(answer)
    else:
        print_api(answer, census.known)
