"""What this cell is made of, found without importing torch."""

import importlib.util
import os
import platform
import re
import sys
from functools import lru_cache
from typing import Dict, Mapping, Optional

from .events import Json

THREADS = 2  # some bugs show only with several
RELEASE = re.compile(r"(?<![\w.])[012]\.\d\d?\.\d(?![\w.])")
THREAD_COUNTS = ("MKL_NUM_THREADS", "OMP_NUM_THREADS")  # torch obeys the first that is set
THREAD_SETTINGS = ("OMP_", "GOMP_", "KMP_", "MKL_", "OPENBLAS_", "BLIS_", "NUMEXPR_", "NUMBA_NUM_")


def cell_variables(device: str, given: Mapping[str, str]) -> Dict[str, str]:
    """The variables that a probe starts with: those `given`, and what they leave open."""
    defaults = {
        "LC_ALL": "C.UTF-8",
        "OMP_WAIT_POLICY": "PASSIVE",  # spinning threads starve the cells beside this one
        "OPENBLAS_NUM_THREADS": "1",  # NumPy would start its pool before the fork
        "PYTHONHASHSEED": "0",
    }
    if not any(map(given.get, THREAD_COUNTS)):
        given = dict(given, **dict.fromkeys(THREAD_COUNTS, str(THREADS)))
    return {**defaults, **given, **({"CUDA_VISIBLE_DEVICES": ""} if device == "cpu" else {})}


def cell_facts() -> Json:
    build = _version_of("torch")
    if build is None:
        raise ImportError("No module named 'torch'")
    counts = [os.environ.get(each, "").partition(",")[0] for each in THREAD_COUNTS]
    return {
        "build": build,
        "python": platform.python_version(),
        "numpy": _version_of("numpy"),
        "cpu": _cpu_model(),
        "threads": int(next(filter(str.isdigit, counts), THREADS)),
    }


def version_labels(script: str) -> Json:
    """What else a script may print to say where it runs. CUDA's looks like any other number."""
    labels = dict(_of_build(), python_build=sys.version, literals=RELEASE.findall(script)[:20])
    return labels if "version.cuda" in script else dict(labels, cuda=None)


@lru_cache(maxsize=1)
def _of_build() -> Json:
    source = _read(os.path.join(_folder_of("torch") or "", "version.py"))
    return dict(re.findall(r"""^(git_version|cuda)\b.*= *['"]([\w.]{3,})""", source, re.MULTILINE))


def installed_version(package: str) -> Optional[str]:
    """As its installer recorded it, which holds even if the package cannot be imported."""
    for folder in filter(os.path.isdir, sys.path):
        for name in sorted(os.listdir(folder)):
            found = re.fullmatch(r"(.+?)-([^-]+)(?:-py[\d.]+)?\.(?:dist|egg)-info", name)
            if found and found.group(1).lower() == package.replace("-", "_"):
                return found.group(2)
    return None


def _folder_of(package: str) -> Optional[str]:
    spec = importlib.util.find_spec(package)
    return os.path.dirname(spec.origin) if spec and spec.origin else None


def _version_of(package: str) -> Optional[str]:
    folder = _folder_of(package)
    if folder is None:
        return None
    for name in ("version.py", "_version.py"):
        found = re.search(
            r"""^\s*(?:__version__|version|"version")\s*[=:]\s*['"]([^'"]+)""",
            _read(os.path.join(folder, name)),
            re.MULTILINE,
        )
        if found:
            return found.group(1)
    return None


def _cpu_model() -> str:
    found = re.search(r"^model name\s*: (.+)", _read("/proc/cpuinfo"), re.MULTILINE)
    return found.group(1).strip() if found else platform.machine()


def _read(path: str) -> str:
    try:
        with open(path, encoding="utf-8", errors="replace") as file:
            return file.read()
    except OSError:
        return ""
