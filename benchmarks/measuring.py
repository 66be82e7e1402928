"""What the benchmarks share: scratch projects, timing, and the cached environments."""

import os
import re
import shutil
import subprocess
import sys
import textwrap
import time
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from canitorch.cells.backends.local import LocalBackend
from canitorch.cells.backends.protocol import Settings
from canitorch.core.matrix.loading import load_matrix
from canitorch.core.processes import Cancellation
from canitorch.subjects.cases.reading import load_cases
from canitorch.subjects.cases.snippets import script_of

ROOT = Path(__file__).resolve().parents[1]
REFERENCE_SIZE = 50
MATRIX = load_matrix(ROOT / "matrix.yaml")
RELEASES = [each.torch for each in MATRIX.releases if not each.source]
JOBS = 2
FOUNDING = [
    "masks/test_comparison_into_byte.py",
    "devices/test_cpu_and_cuda_mixed.py",
    "indexing/test_index_put_accumulate_long.py",
    "dtypes/test_reciprocal_long.py",
    "losses/test_smooth_l1_double_target.py",
]
# The baselines may keep bytecode, as cells do.
VARIABLES = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}


@contextmanager
def scratch_project(cases=()):
    with TemporaryDirectory(prefix="canitorch-benchmark-") as name:
        project = Path(name)
        (project / "cases").mkdir()
        shutil.copy(ROOT / "matrix.yaml", project)
        for case in cases:
            shutil.copy(ROOT / "cases" / case, project / "cases")
        yield project


def reference_scripts():
    """The first repros of cases spread evenly over the catalogue, as scripts that run alone.

    Left out are the slow ones, those that start programs or need pytest, and those that ask for
    CUDA, on which `try` gives no verdict in a CPU cell.
    """
    left_out = re.compile(r"pytest|subprocess|processing|num_workers|import \*|cuda")
    scripts = {}
    for case in load_cases(ROOT / "cases"):
        on_cpu = [each for each in case.subjects if not each.reason_not_to_run("cpu")]
        code = on_cpu and case.meta.timeout <= 30 and script_of(case, on_cpu[0])
        if code and not left_out.search(code):
            scripts[case.id] = code.replace('if __name__ == "__main__":\n    main()', "main()")
    names = list(scripts)
    chosen = (names[at * len(names) // REFERENCE_SIZE] for at in range(REFERENCE_SIZE))
    return {name: scripts[name] for name in chosen}


def write_scripts_as_cases(project):
    for name, code in reference_scripts().items():
        # A script's classes and functions must be found by name, as when one is pickled.
        write_check(project, name.replace("-", "_"), f"exec({code!r}, globals())")


def write_check(project, name, code, timeout=30):
    # Every failure is known here, as in a finished case, so that none is repeated once stored.
    metadata = {"signatures": ["Error", "BadZipFile", "killed"], "timeout": timeout}
    text = f'"""{name}"""\nCASE = {metadata}\n\ndef test_{name}():\n{textwrap.indent(code, "    ")}'
    (project / f"cases/test_{name}.py").write_text(text)


def timed(command, cwd=None, variables=None, codes=(0,)):
    started = time.perf_counter()
    environment = {**VARIABLES, **(variables or {})}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    if done.returncode not in codes:
        sys.exit(f"{command} exited with {done.returncode}:\n{done.stdout}\n{done.stderr}")
    return time.perf_counter() - started


def canitorch(*arguments, jobs=JOBS, **options):
    command = [sys.executable, "-m", "canitorch", *arguments, "--device=cpu", f"--jobs={jobs}"]
    return timed(command, **options)


@cache
def python_of(release, python=None):
    cell = MATRIX.cell(release, "cpu")
    cell = replace(cell, python=python or cell.python)
    with LocalBackend(Settings(), Cancellation()).start(cell) as session:
        return session.python


def report(name, figures, met):
    print(f"{'met ' if met else 'MISS'}  {name}: {figures}", flush=True)
