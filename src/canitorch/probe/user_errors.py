"""An exception out of the user's code as plain data, the same as startup/sitecustomize.py notes."""

import traceback

from .events import Json
from .observing import ASSERTION_HELPER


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


def is_own_assertion(error: Json, root: str) -> bool:
    """As opposed to one inside torch, which is an error like any other."""
    files = [file for file, _ in error["frames"]]
    own = [index for index, file in enumerate(files) if file.startswith(root + "/")]
    below = files[own[-1] + 1 :] if own else files
    by_user = not below or bool(ASSERTION_HELPER.search(below[0]))
    return by_user and error["exception"] in ("AssertionError", "Failed")
