"""What a user's code did in one cell."""

from dataclasses import dataclass, field

from canitorch.backends.protocol import Event
from canitorch.errors import CouldNotRun
from canitorch.matrix.model import Cell
from canitorch.results.status import Status


@dataclass(frozen=True)
class Behaviour:
    cell: Cell
    status: Status
    message: str | None = None
    stdout: str = ""
    stderr: str = ""
    line: int | None = None  # of the script, where it raised
    statement: str = ""
    warnings: tuple[str, ...] = ()
    facts: Event = field(default_factory=dict)
    problem: CouldNotRun | None = None  # why it is not-run

    @property
    def torch(self) -> str:
        return self.cell.torch

    @property
    def ran(self) -> bool:
        return self.status is not Status.NOT_RUN

    @property
    def worked(self) -> bool:
        return self.status is Status.OK

    @property
    def is_cut(self) -> bool:
        return " bytes left out]\n" in self.stdout


def not_run(cell: Cell, problem: CouldNotRun) -> Behaviour:
    return Behaviour(cell, Status.NOT_RUN, str(problem), problem=problem)


def observed(cell: Cell, event: Event, facts: Event) -> Behaviour:
    status, message = verdict(event)
    return Behaviour(
        cell=cell,
        status=status,
        message=message,
        stdout=event["stdout"].rstrip(),
        stderr=event["stderr"].rstrip(),
        line=event.get("line"),
        statement=event.get("statement", ""),
        warnings=tuple(f"{each['category']}: {each['message']}" for each in event["warnings"]),
        facts=facts,
    )


def verdict(event: Event) -> tuple[Status, str | None]:
    match event["outcome"]:
        case "passed":
            return Status.OK, None
        case "skipped":
            return Status.ABSENT, event["message"]
        case "killed":
            return Status.CRASH, f"killed by {event['signal']}"
        case "timed-out":
            return Status.TIMEOUT, "timed out"
    message = ": ".join(filter(None, [event["exception"], event["message"]]))
    return Status.WRONG if event.get("own_assertion") else Status.ERROR, message
