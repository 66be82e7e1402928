from typing import Annotated

from typer import Argument, Option

from canitorch.answers.census import load_census
from canitorch.answers.fixes.installing import InstallerName
from canitorch.answers.stack.answer import stack_answer
from canitorch.answers.stack.questions import read_question
from canitorch.cli.options import AsJson, Results
from canitorch.cli.output import respond
from canitorch.core.errors import ExitCode
from canitorch.core.project import find_knowledge
from canitorch.subjects.installs.model import this_platform


def command(
    releases: Annotated[
        list[str] | None, Argument(metavar="[RELEASES]", help="Such as 1.12, latest or '>=2'.")
    ] = None,
    python: Annotated[str | None, Option("--python-version", metavar="X.Y")] = None,
    gpu: Annotated[
        str | None, Option(metavar="NAME", help="Such as 'RTX 5090', A100, sm_86, AMD or MPS.")
    ] = None,
    driver: Annotated[
        str | None, Option(metavar="VERSION", help="NVIDIA's, as nvidia-smi gives it.")
    ] = None,
    installer: Annotated[InstallerName, Option(help="The one to write the command for.")] = "pip",
    platform: Annotated[
        str | None, Option(metavar="P", help="Such as linux-aarch64, windows or macos-arm64.")
    ] = None,
    packages: Annotated[
        list[str] | None,
        Option(
            "--with", metavar="PIN", help="Such as transformers, torchaudio==2.1.2 or 'numpy>=2'."
        ),
    ] = None,
    results: Results = None,
    as_json: AsJson = False,
) -> ExitCode:
    """Say which torch fits your GPU, Python and libraries, and give the install command."""
    census = load_census(find_knowledge(results))
    wishes = python, platform, gpu, packages or [], driver, installer
    answer = stack_answer(read_question(census, releases or [], *wishes, this_platform()))
    respond(answer, as_json)
    return ExitCode.DONE if answer.releases else ExitCode.FINDING
