"""Watches a plain `python FILE` from inside, for whether torch loaded and what ended the script.

Python imports this at start-up because its folder is first on PYTHONPATH. It then takes that
folder away again, and imports no module that a file beside the script could be standing in for.
"""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_NOTES = os.environ.pop("CANITORCH_NOTES")
_PID = os.getpid()


def _note(**fields: "Any") -> None:
    if os.getpid() == _PID:  # not a worker that the script forked
        with open(_NOTES, "a") as file:
            file.write(ascii(fields) + "\n")


class _TorchWatch:
    def find_spec(self, name: str, *arguments: "Any") -> "Any":
        if name != "torch":
            return None
        others = [finder for finder in sys.meta_path if finder is not self]
        spec = next(filter(None, (each.find_spec(name, *arguments) for each in others)), None)
        if spec and spec.loader:
            self._watch(spec.loader)
        return spec

    def _watch(self, loader: "Any") -> None:
        execute = loader.exec_module

        def exec_module(module: "Any") -> None:
            loader.exec_module = execute
            _note(loading_torch=True)
            execute(module)
            _note(loading_torch=False)
            if self in sys.meta_path:
                sys.meta_path.remove(self)

        loader.exec_module = exec_module


def _excepthook(kind: "Any", error: "Any", trace: "Any") -> None:
    sys.__excepthook__(kind, error, trace)
    frames = []
    while trace:
        frames.append((trace.tb_frame.f_code.co_filename, trace.tb_lineno))
        trace = trace.tb_next
    about = {name: getattr(error, name, None) for name in ("name", "path", "filename")}
    about = {name: value for name, value in about.items() if type(value) is str}
    _note(error=dict(about, exception=kind.__name__, message=str(error)[:40000], frames=frames))


def _step_aside() -> None:
    folder, _, rest = os.environ.pop("PYTHONPATH").partition(os.pathsep)
    if rest:
        os.environ["PYTHONPATH"] = rest
    sys.path.remove(folder)
    this = sys.modules.pop(__name__)
    try:
        __import__(__name__)  # the environment's own, if it has one
    except ImportError:
        sys.modules[__name__] = this


sys.meta_path.insert(0, _TorchWatch())
sys.excepthook = _excepthook
_step_aside()
