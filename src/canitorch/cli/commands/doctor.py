from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from canitorch.answers.census import load_census
from canitorch.answers.doctor.answer import doctor_answer
from canitorch.answers.doctor.examination import Examination
from canitorch.cells.backends.protocol import Settings
from canitorch.cells.diagnosis import diagnose
from canitorch.cells.envs.gpus import gpus_to_advise_on
from canitorch.cli.options import AsJson, BaseImage, Budget
from canitorch.cli.output import respond
from canitorch.core.errors import BadInput, ExitCode
from canitorch.core.matrix.loading import load_matrix
from canitorch.core.project import find_knowledge, find_project
from canitorch.subjects.installs.environment import Environment, active_interpreter


def command(
    python: Annotated[
        Path | None,
        Option(metavar="PATH", help="Examine only this environment, and exit 1 for a problem."),
    ] = None,
    source: Annotated[
        Literal["index", "pytorch"], Option(help="With pytorch, try PyTorch's index too.")
    ] = "index",
    budget: Budget = None,
    base_image: BaseImage = None,
    as_json: AsJson = False,
) -> ExitCode:
    """Find what is wrong around your torch. It also checks this machine, and asks your index."""
    examination = _examine(python)
    settings = Settings(source=source, budget=budget, base_image=base_image)
    diagnoses = [] if python else diagnose(load_matrix(find_project().matrix_file), settings)
    answer = doctor_answer(examination, diagnoses, is_named=bool(python))
    respond(answer, as_json)
    return ExitCode.FINDING if python and answer.problems else ExitCode.DONE


def _examine(given: Path | None) -> Examination | None:
    python = given or active_interpreter()
    with suppress(*[] if given else [BadInput]):  # on PATH, a stub may stand for Python
        census = load_census(find_knowledge())
        return Examination(Environment(python), census, gpus_to_advise_on()) if python else None
    return None
