"""The job that only starts the cell, to learn its facts and that torch loads."""

from .events import Json

IMPORTS_TORCH = True


def run(job: Json) -> None:
    """The facts were sent with the `ready` event."""
