"""An exception out of the user's code as plain data, as startup/canitorch_watch.py notes it too."""

import re
import traceback
from typing import List, Optional

from .events import Json
from .observing import is_own_assertion

TRACEBACK = "Traceback (most recent call last):\n"
# How DataLoader, DataParallel and torch.multiprocessing.spawn pass on what a worker raised.
PASSED_ON = re.compile(
    r"\s*(?:KeyError:|Caught \w+ in .*\nOriginal |-- Process \d+ terminated with .*\n)?"
    + re.escape(TRACEBACK)
)
UNSEEN = re.compile(r"^(?:Exception in (thread) .*|Process .*):\n(?=Traceback |Process )", re.M)
# What Python prints of a failure in a finaliser, and the traceback that a warning quotes.
IGNORED = re.compile(r"(?:^Exception ignored .*|Warning: .*)\n?\Z", re.M)
FRAME = re.compile(r'^  File "(.+)", line (\d+)', re.M)
RAISED = re.compile(r"^(?!Process )(?:[\w<>]+\.)*([A-Za-z_]\w*)(?:: |$)", re.M)
DETAILS = {
    "name": re.compile(r"No module named '([\w.]+)'"),
    "path": re.compile(r"cannot import name .* \((/.+)\)"),
    "filename": re.compile(r"No such file or directory: '(.+)'"),
}


def described(error: BaseException) -> Json:
    frames = traceback.extract_tb(error.__traceback__)
    about = {name: getattr(error, name, None) for name in ("name", "path", "filename")}
    return dict(
        {name: value for name, value in about.items() if isinstance(value, str)},
        exception=type(error).__name__,
        message=str(error),
        frames=[(frame.filename, frame.lineno) for frame in frames],
        statement=(frames and frames[-1].line) or "",
    )


def unwrapped(error: Json) -> Json:
    """What a worker raised, in place of the error that carried it, which reads alike for all."""
    inner = from_traceback(error["message"]) if PASSED_ON.match(error["message"]) else None
    if inner:
        frames = [*error["frames"], *inner["frames"]]
        return dict(inner, frames=frames, statement="", place="a worker")
    return dict(_details(error["message"]), **error)  # a pickled exception loses them


def from_traceback(text: str) -> Optional[Json]:
    """The last exception that `text` prints."""
    _, found, last = text.rpartition(TRACEBACK)
    raised = RAISED.search(last)
    if not found or not raised:
        return None
    frames = [(file, int(line)) for file, line in FRAME.findall(last[: raised.start()])]
    message = last[raised.end() :].strip()
    return dict(_details(message), exception=raised.group(1), message=message, frames=frames)


def printed_by_threads_and_children(stderr: str) -> List[Json]:
    """Python prints what ends a thread or a multiprocessing child, and carries on."""
    parts, errors = UNSEEN.split(stderr), []
    for thread, text in zip(parts[1::2], parts[2::2]):
        error = from_traceback(text)
        if error:
            place = "a thread" if thread else "a child process"
            # Whatever else was printed afterwards follows the message.
            errors.append(dict(error, message=error["message"].partition("\n")[0], place=place))
    return errors


def printed_on_purpose(text: str) -> List[Json]:
    """The tracebacks in some output. Of a chain, the last comes first, as it is what was caught."""
    errors = []
    for before, after in reversed(list(zip(text.split(TRACEBACK), text.split(TRACEBACK)[1:]))):
        error = from_traceback(TRACEBACK + after)
        if error and not IGNORED.search(before):
            errors.append(dict(error, message=error["message"].partition("\n")[0]))
    return errors


def raised_by(error: Json, root: str) -> str:
    is_assertion = error["exception"] in ("AssertionError", "Failed")
    files = [file for file, _ in error["frames"]]
    return "check" if is_own_assertion(is_assertion, files, root + "/") else "other"


def _details(message: str) -> Json:
    found = {name: pattern.search(message[:2000]) for name, pattern in DETAILS.items()}
    return {name: match.group(1) for name, match in found.items() if match}
