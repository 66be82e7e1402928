"""The stored format. Users keep these files: a change here needs a new FORMAT and a migration."""

from collections.abc import Callable
from typing import Annotated, Final, Literal, Self

from pydantic import Field, StringConstraints, WrapValidator, model_validator

from canitorch.core.matrix.model import WITHOUT_GPU, CellKey, Matrix, Target
from canitorch.core.validation import Strict

# 2 adds `method`, `limit` and runs without a GPU, so a file of format 1 reads as one of format 2.
FORMAT: Final = 2
# Raise it when the probe changes what a check reports: `run` then measures again.
METHOD = 1
NEVER_MEASURED = "never measured"

NULL_OUTCOMES = ("no-error", "unknown")  # beside "raised", all that a run without a GPU can give

Build = Annotated[str, StringConstraints(pattern=r"^[0-9][0-9A-Za-z.+_-]{0,99}$")]
Label = Annotated[str, StringConstraints(max_length=200)]
Text = Annotated[str, StringConstraints(max_length=10_000)]
Moment = Annotated[str, StringConstraints(pattern=r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$")]
CheckKey = Annotated[str, StringConstraints(pattern=r"^[\w-]+::\w+$", max_length=500)]


class CaughtWarning(Strict):
    category: Label
    message: Text


class Observation(Strict):
    """What a check did, before any judgement."""

    outcome: Literal["passed", "skipped", "raised", "killed", "timed-out", "no-error", "unknown"]
    exception: Label | None = None
    message: Text = ""
    raised_by: Literal["check", "torch", "other"] | None = None
    frames: tuple[Label, ...] = ()
    signal: Label | None = None
    warnings: tuple[CaughtWarning, ...] = ()
    output: Text = ""

    @property
    def comparison_key(self) -> tuple[object, ...]:
        """What must be equal for two observations to be the same news.

        A crash's signal and last words vary from run to run. A stack in a warning, as anomaly
        detection gives, is mostly the probe's and pytest's.
        """
        if self.outcome in ("killed", "timed-out"):
            return (self.outcome,)
        warnings = tuple((w.category, w.message.partition('\n  File "')[0]) for w in self.warnings)
        return (self.outcome, self.exception, self.message, self.raised_by, warnings)


class NullRuntime(Strict):
    """What the runtime that stood in for a GPU claimed to be."""

    arch: Label
    cudnn: bool


class Setup(Strict):
    """The key of a measurement."""

    source: Label  # index, pytorch/<flavour>, or existing
    build: Build  # torch.__version__
    python: Label  # the minor version
    pins: tuple[Label, ...] = ()  # extra packages too
    gpu_arch: Label | None = None
    without_gpu: NullRuntime | None = None

    def likeness(self, matrix: Matrix, torch: str) -> tuple[bool, bool]:
        """Of a build's set-ups the greatest is shown: the matrix's own, from the default index."""
        own = any(
            (self.python, self.pins) == (each.python, tuple(sorted(matrix.pins[each.pins])))
            for each in matrix.releases
            if each.torch == torch
        )
        return own, self.source == "index"


class Provenance(Strict):
    """How a record came about. It is no part of any key."""

    backend: Label
    variant: Literal["slim", "stock", "existing"]
    cpu: Label
    threads: int
    numpy: Label | None = None
    gpu: Label | None = None

    @property
    def machine(self) -> tuple[str, str | None]:
        return self.cpu, self.gpu


_OBSERVATIONS: dict[str, object] = {}


def _shared(written: object, validate: Callable[[object], object]) -> object:
    """Most records of a store repeat another's observations, and can share them in memory."""
    if not isinstance(written, list):
        return validate(written)
    if (key := repr(written)) not in _OBSERVATIONS:
        _OBSERVATIONS[key] = validate(written)
    return _OBSERVATIONS[key]


class Record(Strict):
    """What one check did in one set-up, since when, and until when if it has been superseded."""

    code: Label
    since: Moment
    until: Moment | None = None
    provenance: Label  # a key of the file's `provenance`
    observations: Annotated[
        tuple[Observation, ...], Field(min_length=1, max_length=10), WrapValidator(_shared)
    ]
    method: Annotated[int, Field(ge=1)] = 1
    limit: float | None = None  # the seconds after which it timed out, if it did

    @property
    def timed_out(self) -> bool:
        return any(each.outcome == "timed-out" for each in self.observations)

    @property
    def comparison_key(self) -> frozenset[tuple[object, ...]]:
        return frozenset(observation.comparison_key for observation in self.observations)


class Measurement(Strict):
    setup: Setup
    checks: dict[CheckKey, tuple[Record, ...]]


class CellResults(Strict):
    """One file of a store."""

    format: Literal[1, 2]
    torch: Build  # a release, or the full version of a build outside the matrix
    device: Target
    provenance: dict[Label, Provenance]
    measurements: tuple[Measurement, ...]

    @model_validator(mode="after")
    def _keeps_a_gpu_apart(self) -> Self:
        is_null = self.device == WITHOUT_GPU
        for each in self.measurements:
            records = [record for stored in each.checks.values() for record in stored]
            outcomes = {seen.outcome for record in records for seen in record.observations}
            fits = {is_null} >= {outcome in NULL_OUTCOMES for outcome in outcomes - {"raised"}}
            if not fits or is_null != bool(each.setup.without_gpu):
                raise ValueError(f"what ran without a GPU belongs in a {WITHOUT_GPU} file, alone")
        return self

    @property
    def key(self) -> CellKey:
        return CellKey(self.torch, self.device)


def check_key(case: str, check: str) -> str:
    return f"{case}::{check}"
