"""Where the cache is, and how large it may grow."""

import os
import re
from pathlib import Path

import platformdirs

from canitorch.errors import BadInput

CACHE_VARIABLE = "CANITORCH_CACHE"
BUDGET_VARIABLE = "CANITORCH_CACHE_BUDGET"
DEFAULT_BUDGET = "50GB"
UNITS = {"": 1e9, "m": 1e6, "g": 1e9, "t": 1e12, "mi": 2**20, "gi": 2**30, "ti": 2**40}


def cache_folder() -> Path:
    chosen = os.environ.get(CACHE_VARIABLE) or platformdirs.user_cache_path("canitorch")
    return Path(chosen).expanduser().absolute()


def cache_budget(chosen: str | None = None) -> float:
    text = chosen or os.environ.get(BUDGET_VARIABLE) or DEFAULT_BUDGET
    size = re.fullmatch(r"\s*(\d+(?:\.\d+)?)\s*(?:([mgt]i?)b?)?\s*", text.lower())
    if not size:
        raise BadInput(f"the cache budget '{text}' is no size", "Write it like 10GB.")
    return float(size[1]) * UNITS[size[2] or ""]
