from typing import Annotated, Literal

from typer import Argument, Option

from canitorch.answers.api.answer import ask_api
from canitorch.cli.options import AsJson, Results
from canitorch.cli.output import respond
from canitorch.core.project import find_knowledge


def command(
    name: Annotated[
        str, Argument(help="Such as F.gelu, Tensor.mT, weights_only= or transformers.AdamW.")
    ],
    device: Annotated[Literal["cpu", "cuda"], Option(help="The device of the dtypes.")] = "cpu",
    results: Results = None,
    as_json: AsJson = False,
) -> None:
    """Print the releases that have a name, with its arguments and dtypes."""
    respond(ask_api(find_knowledge(results), name, device), as_json)
