"""Makes a fork of a warm cell start and end as a new interpreter does."""

import atexit
import ctypes
import gc
import os
import sys
from contextlib import suppress
from typing import Dict, List

from ..main_module import run_as_main, wait_for_threads
from ..startup import canitorch_clock, canitorch_watch

FLUSH_C_STREAMS = ctypes.CDLL(None).fflush


def be_python(argv: List[str], root: str, printed: Dict[int, bytes], shifts_clock: bool) -> None:
    """Never returns. `printed` is what importing torch printed."""
    file = os.path.join(os.getcwd(), argv[0]) if sys.version_info >= (3, 9) else argv[0]
    _seed_afresh()
    canitorch_watch.begin(root)
    if shifts_clock:
        canitorch_clock.shift(root)
    for descriptor, text in printed.items():
        if text:
            os.write(descriptor, text)
    known = len(sys.modules)
    status = run_as_main(file, argv).status
    _shut_down(root, known)
    os._exit(status & 0xFF)


def _seed_afresh() -> None:
    """Or every run would draw the same unseeded numbers, and chance would pass for a verdict."""
    seed = int.from_bytes(os.urandom(8), "little") >> 1
    sys.modules["torch"].default_generator.manual_seed(seed)
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed(int.from_bytes(os.urandom(4), "little"))
    if "random" in sys.modules and not hasattr(os, "register_at_fork"):
        sys.modules["random"].seed()


def _shut_down(root: str, known: int) -> None:
    """All that a script can observe of Python's exit. Tearing torch down is left out."""
    wait_for_threads()
    atexit._run_exitfuncs()
    added = list(sys.modules.items())[known:] if len(sys.modules) > known else []
    own = [n for n, m in added if str(getattr(m, "__dict__", {}).get("__file__")).startswith(root)]
    del added
    for name in ("__main__", *own):
        sys.modules.pop(name, None)
    gc.collect()
    for stream in (sys.stdout, sys.stderr):
        with suppress(Exception):
            stream.flush()
    FLUSH_C_STREAMS(None)
