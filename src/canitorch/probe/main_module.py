"""Runs a file as `python FILE` does, in a process that has already started."""

import builtins
import os
import sys
import threading
from importlib.machinery import SourceFileLoader
from types import CodeType, ModuleType
from typing import Callable, List, NamedTuple, Optional


class Exit(NamedTuple):
    status: int
    error: Optional[BaseException] = None


def _compiled(source: bytes, file: str) -> CodeType:
    return compile(source, file, "exec", dont_inherit=True)


def run_as_main(
    file: str, argv: List[str], compiled: Callable[[bytes, str], CodeType] = _compiled
) -> Exit:
    """Prints what Python would print of its error."""
    sys.argv[:] = argv
    sys.path[0] = os.path.dirname(os.path.abspath(file))
    main = sys.modules["__main__"] = ModuleType("__main__")
    vars(main).update(
        __loader__=SourceFileLoader("__main__", file),
        __annotations__={},
        __builtins__=builtins,
        __file__=file,
        __cached__=None,
    )
    try:
        with open(file, "rb") as stream:
            source = stream.read()
        exec(compiled(source, file), vars(main))
    except SystemExit as stop:
        if stop.code is None or isinstance(stop.code, int):
            return Exit(stop.code or 0)
        sys.stderr.write("{}\n".format(stop.code))
        return Exit(1)
    except BaseException as error:
        error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next
        sys.excepthook(type(error), error, error.__traceback__)
        return Exit(1, error)
    return Exit(0)


def wait_for_threads() -> None:
    """For a fork, which leaves by `os._exit`."""
    threading._shutdown()  # type: ignore[attr-defined]
