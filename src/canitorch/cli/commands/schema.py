import json
from typing import Annotated

from typer import Argument

from canitorch.answers.api.answer import ApiAnswer
from canitorch.answers.api.keyword import KeywordAnswer
from canitorch.answers.api.library_name import LibraryNameAnswer
from canitorch.answers.check.answer import CheckAnswer
from canitorch.answers.check.fixing.answer import FixAnswer
from canitorch.answers.checkpoints.check import CheckpointAnswer
from canitorch.answers.diff.answer import DiffAnswer
from canitorch.answers.doctor.answer import DoctorAnswer
from canitorch.answers.revive.answer import ReviveAnswer
from canitorch.answers.run import RunAnswer
from canitorch.answers.show.answer import ShowAnswer
from canitorch.answers.stack.answer import StackAnswer
from canitorch.answers.trial.against import AgainstAnswer
from canitorch.answers.trial.bisection import BisectAnswer
from canitorch.answers.trial.explanations import ExplainedAnswer
from canitorch.answers.trial.pairs import PairsAnswer
from canitorch.answers.trial.script import TryAnswer
from canitorch.answers.trial.shrunk import ShrinkAnswer
from canitorch.answers.trial.suites import MinimumAnswer, SuiteAnswer
from canitorch.answers.values import StreamsAnswer, ValuesAnswer
from canitorch.answers.why.answer import WhyAnswer
from canitorch.answers.why.signs.table import Advice
from canitorch.cli.output import ErrorAnswer
from canitorch.core.errors import BadInput, suggestion
from canitorch.core.published import Json
from canitorch.render.schema import schema_of

ANSWERS: dict[str, list[type]] = {
    "why": [WhyAnswer],
    "stack": [StackAnswer],
    "doctor": [DoctorAnswer],
    "check": [CheckAnswer, FixAnswer, CheckpointAnswer],
    "api": [ApiAnswer, LibraryNameAnswer, KeywordAnswer],
    "diff": [DiffAnswer],
    "values": [ValuesAnswer, StreamsAnswer],
    "try": [TryAnswer, ExplainedAnswer, SuiteAnswer, AgainstAnswer, PairsAnswer],
    "revive": [ReviveAnswer],
    "bisect": [BisectAnswer, MinimumAnswer],
    "shrink": [ShrinkAnswer],
    "show": [ShowAnswer],
    "run": [RunAnswer],
}


def command(
    name: Annotated[str, Argument(metavar="COMMAND", help=f"One of {', '.join(ANSWERS)}.")],
) -> None:
    """Print the JSON Schema of what a command prints with --json."""
    print(json.dumps(schema_for(name), indent=2))


def schema_for(name: str) -> Json:
    if name not in ANSWERS:
        raise BadInput(f"'{name}' has no schema", suggestion(name, ANSWERS))
    return schema_of(f"canitorch {name} --json", [*ANSWERS[name], ErrorAnswer], {"Advice": Advice})
