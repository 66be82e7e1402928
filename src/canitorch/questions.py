"""The commands as Python functions. They print nothing, and raise only CanitorchError."""

import os
import sys
import threading
import traceback
from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, Literal, ParamSpec, TypeVar

from pydantic import ConfigDict, Field, ValidationError, validate_call

from canitorch.answers.api.answer import ApiAnswer as ApiAnswer
from canitorch.answers.api.answer import ask_api
from canitorch.answers.api.keyword import KeywordAnswer as KeywordAnswer
from canitorch.answers.api.library_name import LibraryNameAnswer as LibraryNameAnswer
from canitorch.answers.census import load_census
from canitorch.answers.check.answer import CheckAnswer as CheckAnswer
from canitorch.answers.check.asking import CheckQuestion
from canitorch.answers.check.checking import targets_of
from canitorch.answers.check.fixing.answer import FixAnswer as FixAnswer
from canitorch.answers.checkpoints import check as checkpoints
from canitorch.answers.checkpoints.check import CheckpointAnswer as CheckpointAnswer
from canitorch.answers.diff.answer import DiffAnswer as DiffAnswer
from canitorch.answers.diff.answer import compare
from canitorch.answers.fixes.installing import InstallerName
from canitorch.answers.stack.answer import StackAnswer as StackAnswer
from canitorch.answers.stack.answer import stack_answer
from canitorch.answers.stack.questions import read_question
from canitorch.answers.trial.script import TryAnswer as TryAnswer
from canitorch.answers.why.answer import Why
from canitorch.answers.why.answer import WhyAnswer as WhyAnswer
from canitorch.answers.why.paste import read_paste
from canitorch.cells.backends.confinement import read_confinement
from canitorch.cells.backends.protocol import BackendName, Settings
from canitorch.cells.runner.scheduling import CellRequest
from canitorch.cells.runner.tasks import DownloadsOnly
from canitorch.core.errors import BadInput as BadInput
from canitorch.core.errors import CanitorchError as CanitorchError
from canitorch.core.errors import CouldNotRun as CouldNotRun
from canitorch.core.matrix.model import Device
from canitorch.core.project import find_knowledge, find_project
from canitorch.core.validation import Strict, first_problem
from canitorch.subjects.installs.environment import Environment
from canitorch.subjects.installs.model import this_platform
from canitorch.trial.inputs.user_code import read_cell, read_source
from canitorch.trial.trial import Trial

Given = ParamSpec("Given")
Answer = TypeVar("Answer")
PathLike = str | os.PathLike[str]
# What is read lazily is not made for threads, and they would only share one processor.
_reading = threading.RLock()


def _question(function: Callable[Given, Answer]) -> Callable[Given, Answer]:
    config = ConfigDict(arbitrary_types_allowed=True, defer_build=True)
    checked = validate_call(config=config)(function)

    @wraps(function)
    def ask(*arguments: Given.args, **options: Given.kwargs) -> Answer:
        try:
            with _reading:
                return checked(*arguments, **options)
        except ValidationError as error:
            raise BadInput(f"{function.__name__}(): {first_problem(error, Strict)[1]}") from error
        except OSError as error:
            raise CouldNotRun(str(error)) from error

    return ask


@_question
def why(
    error: str | Path | BaseException, *, torch: str | None = None, python: PathLike | None = None
) -> WhyAnswer:
    """Explain a traceback, a few words, a log's file or an exception.

    Versions are read from the environment of `python`, and for an exception from this one.
    """
    if isinstance(error, BaseException):
        error, python = "".join(traceback.format_exception(error)), python or sys.executable
    if isinstance(error, str) and not error.strip():
        raise BadInput("the text is empty", "Give a traceback, one line of it or a few words.")
    if isinstance(error, Path) and not error.is_file():
        raise BadInput(f"{error}: no such file", "Check the path.")
    text = error if isinstance(error, str) else read_paste([str(error.absolute())])
    return Why(find_knowledge(), Environment(Path(python)) if python else None).answer(text, torch)


@_question
def check(
    *paths: PathLike,
    torch: str | None = None,
    from_: str | None = None,
    to: str | None = None,
    within: PathLike | None = None,
    everything: bool = False,
) -> CheckAnswer:
    """Read source code, and say which releases it rules out."""
    given = list(map(Path, paths))
    if saved := next(filter(checkpoints.is_checkpoint, given), None):
        raise BadInput(f"{saved} is a checkpoint", "Give it to check_checkpoints().")
    folder = Path(within) if within else None
    return CheckQuestion(find_knowledge(), given, torch, from_, to, folder, everything).answer()


@_question
def fix(
    *paths: PathLike,
    torch: str | None = None,
    from_: str | None = None,
    to: str | None = None,
    unsafe_fixes: bool = False,
    dry_run: bool = False,
) -> FixAnswer:
    """Rewrite the files, as `check --fix` does."""
    given = list(map(Path, paths)), torch, from_, to
    return CheckQuestion(find_knowledge(), *given, unsafe_fixes=unsafe_fixes).fixed(not dry_run)


@_question
def check_checkpoints(
    path: PathLike, *more: PathLike, torch: str | None = None
) -> CheckpointAnswer:
    """Say which releases load these saved files. Nothing is unpickled."""
    census = load_census(project := find_knowledge())
    paths = list(map(Path, [path, *more]))
    return checkpoints.check_checkpoints(project, census, paths, targets_of(census.names, torch))


@_question
def stack(
    releases: str | None = None,
    *,
    python_version: str | None = None,
    gpu: str | None = None,
    driver: str | None = None,
    platform: str | None = None,
    packages: Sequence[str] = (),
    installer: InstallerName = "pip",
) -> StackAnswer:
    """Say what goes with a release, or which releases fit a Python, GPU or `packages`."""
    wishes = python_version, platform, gpu, packages, driver, installer, this_platform()
    census = load_census(find_knowledge())
    return stack_answer(read_question(census, [releases] if releases else [], *wishes))


@_question
def api(name: str, *, device: Device = "cpu") -> ApiAnswer | LibraryNameAnswer | KeywordAnswer:
    """The releases that have a name, with its arguments and dtypes."""
    return ask_api(find_knowledge(), name, device)


@_question
def diff(
    before: str,
    after: str | None = None,
    *,
    device: Device | None = None,
    cases: Sequence[str] = (),
) -> DiffAnswer:
    """What changed between two releases, or between two stores."""
    sides = [before] if after is None else [before, after]
    return DiffAnswer(compare(find_project(), sides, device, list(cases)))


@_question
def try_script(
    file: PathLike | None = None,
    *,
    code: str | None = None,
    torch: str | None = None,
    arguments: Sequence[str] = (),
    packages: Sequence[str] = (),
    python_version: str | None = None,
    include: Sequence[Path] = (),
    env: Mapping[str, str] | None = None,
    allow_write: Sequence[Path] = (),
    timeout: Annotated[float, Field(gt=0)] | None = None,
    device: Device | None = None,
    backend: BackendName = "local",
    warm: bool = False,
    shows: Literal["prints", "last value"] = "prints",
) -> TryAnswer:
    """Run a file, or `code`, on many releases. It is confined, and torch may be downloaded."""
    if (file is None) == (code is None):
        raise BadInput("try_script() takes a file, or code=", "Give one of them.")
    path = None if file is None else os.path.abspath(file)
    source = read_cell(code) if code and shows == "last value" else read_source(path, code)
    variables = [f"{name}={value}" for name, value in (env or {}).items()]
    is_open = os.environ.get("CANITORCH_UNCONFINED", "").lower() in ("1", "true", "yes", "on")
    settings = Settings(
        backend,
        base_image=os.environ.get("CANITORCH_BASE_IMAGE"),
        confinement=read_confinement(list(allow_write), variables, None, is_open),
    )
    request = CellRequest(settings, DownloadsOnly(), torch, device, warm=warm)
    options: dict[str, Any] = {"packages": packages, "include": include, "timeout": timeout}
    trial = Trial.open(request, Path(path or "."), python_version=python_version, **options)
    _reading.release()  # others may ask while the cells run
    try:
        findings, _ = trial.run(source, arguments)
    finally:
        _reading.acquire()
    return TryAnswer(findings, knowledge=find_knowledge())
