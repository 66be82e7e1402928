"""Runs libraries' uses, each in a fork of one loaded torch, with its packages from the shelf."""

import importlib
import importlib.util
import os
import py_compile
import re
import sys
import traceback
from contextlib import suppress
from functools import partial
from glob import glob
from typing import Iterator, List, Optional

from ..events import Json, emit
from ..isolation import Report, run_isolated
from ..lazy_modules import load_hidden
from ..messages import normalise
from .batches import TIME_LIMIT, cause_of_death

IMPORTS_TORCH = False  # only after the job's NumPy is in place
MAX_MESSAGE = 300
WORTH_LOADING_AHEAD = 3  # runs
SYSTEM_LIBRARY = re.compile(r"lib(GL|glib|gthread|xcb)\S*: cannot open")  # which OpenCV needs
# Where the cell has one of these for torch's sake, an installer would have left it too.
OF_TORCH = "filelock fsspec jinja2 markupsafe mpmath networkx sympy typing_extensions".split()


def run(job: Json) -> None:
    shelf = next(each for each in sys.path if os.path.isdir(os.path.join(each, job["numpy"])))
    sys.path.insert(0, os.path.join(shelf, job["numpy"]))
    os.environ["HF_HUB_OFFLINE"] = "1"
    importlib.import_module("torch")
    if len(job["runs"]) >= WORTH_LOADING_AHEAD:
        with suppress(ImportError):
            load_hidden("torch._dynamo")
    for each in job["runs"]:
        folders = [os.path.join(shelf, pin) for pin in each["pins"] if not _is_torch_s(pin)]
        use = job["uses"][each["key"].split()[0]]
        ending = run_isolated(partial(_attempt, use, folders, shelf, job["hidden"]), TIME_LIMIT)
        found = ending.reports[0] if ending.reports else _died(cause_of_death(ending))
        # The child may not write there. Compiling runs none of the code, and spares each later run.
        for path in found.pop("uncompiled", ()):
            if os.path.realpath(path).startswith(os.path.realpath(shelf) + os.sep):
                with suppress(OSError, py_compile.PyCompileError):
                    py_compile.compile(path, doraise=True)
        own = os.path.join(shelf, each["key"].replace(" ", "=="))
        emit("library", key=each["key"], requires=_torch_requirements(own), **found)


def _is_torch_s(pin: str) -> bool:
    module = pin.partition("==")[0].replace("-", "_")
    return module in OF_TORCH and bool(importlib.util.find_spec(module))


def _died(death: Json) -> Json:
    status = "fails" if death["status"] == "crash" else "not-run"
    return {"status": status, "message": normalise(death.get("message", "timed out"))}


def _attempt(use: str, folders: List[str], shelf: str, hidden: List[str], report: Report) -> None:
    sys.path[:0] = folders
    sys.argv[1:] = []
    provided = {name.partition(".")[0] for folder in folders for name in os.listdir(folder)}
    for name in [each for each in sys.modules if each.partition(".")[0] in provided]:
        del sys.modules[name]
    for name in set(hidden) - provided:
        sys.modules[name] = None  # type: ignore[assignment]
    try:
        exec(use, {"__name__": "use"})
    except BaseException as error:
        found = _failure(list(_chain(error))[-1], folders)
    else:
        found = {"status": "works"}
    loaded = [getattr(each, "__dict__", {}) for each in list(sys.modules.values())]
    paths = [(each.get("__file__"), str(each.get("__cached__"))) for each in loaded]
    own = [each for each in paths if each[1].startswith(shelf)]
    report(dict(found, uncompiled=[path for path, cached in own if not os.path.exists(cached)]))


def _chain(error: Optional[BaseException]) -> Iterator[BaseException]:
    """A lazy package wraps the error of the module that it loads."""
    while error:
        yield error
        error = error.__cause__


def _failure(error: BaseException, folders: List[str]) -> Json:
    """`blamed` are the packages in which it arose, the innermost first."""
    said = re.sub(r" \((?:/\S+|unknown location)\)$", "", str(error).strip())
    said = re.sub(r"import of (\w+) halted.*", r"No module named '\1'", said)
    message = normalise("{}: {}".format(type(error).__name__, " ".join(said.split())))
    places = [each.filename for each in traceback.extract_tb(error.__traceback__)]
    places.append(getattr(error, "path", None) or "")
    within = [
        each for place in reversed(places) for each in folders if place.startswith(each + os.sep)
    ]
    blamed = [os.path.basename(each).partition("==")[0] for each in within]
    module = (error.name or "").partition(".")[0] if isinstance(error, ImportError) else ""
    is_absent = isinstance(error, ModuleNotFoundError) and module == error.name != "torch"
    is_absent = is_absent or bool(SYSTEM_LIBRARY.search(said))
    return {
        "status": "not-run" if is_absent or isinstance(error, SyntaxError) else "fails",
        "message": message[:MAX_MESSAGE],
        "blamed": [module.replace("pkg_resources", "setuptools").replace("_", "-"), *blamed],
    }


def _torch_requirements(folder: str) -> List[str]:
    for path in glob(os.path.join(folder, "*.dist-info", "METADATA")):
        with open(path, encoding="utf-8", errors="replace") as file:
            return re.findall(r"^Requires-Dist: (torch(?![\w.-]).*)", file.read(), re.MULTILINE)
    return []
