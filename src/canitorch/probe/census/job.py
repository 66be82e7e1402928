"""The census job. The parent only forks: it loads no further module and starts no CUDA context."""

import gc
import sys

from ..events import Json, emit
from . import built_ins, names, operators, retirement

IMPORTS_TORCH = True


def run(job: Json) -> None:
    sys.dont_write_bytecode = True  # for a thousand modules that nothing else will import
    if hasattr(gc, "freeze"):
        gc.freeze()
    results = operators.measure(job["dtypes"], job["device"])
    entries = names.measure(built_ins.measure()) if job["names"] else {}
    for name, state in retirement.shown_by_calls(results).items():
        if name in entries:
            entries[name].update(state)
    for result in results.values():
        result.pop("warnings", None)
    emit("census", method=job["method"], names=entries, operators=results)
