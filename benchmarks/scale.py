"""One question at ten times the cases: `why` and `show ONE` against their cost today."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measuring import ROOT, VARIABLES, report
from site_speed import generate

from canitorch.core.project import Project
from canitorch.subjects.cases.loading import load_table

QUESTIONS = {
    "why, a known error": ["why", "RuntimeError: Found dtype Double but expected Float"],
    "why, words": ["why", "iou always zero"],
    "why, no match": ["why", "RuntimeError: CUDA out of memory."],
    "show ONE": ["show", "*-3"],
    "check": ["check", "old.py"],
}
SIZES, REPEATS, LIMIT = (116, 1160), 7, 1.5
# A child's peak memory starts from its parent's, so the parent must be small.
PEAK = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)"
)


def cost(project, arguments):
    """Seconds and megabytes."""
    command = [sys.executable, "-Sc", PEAK, sys.executable, "-m", "canitorch", *arguments]
    variables = {**VARIABLES, "CANITORCH_CACHE": os.path.join(project, "cache")}
    started = time.perf_counter()
    done = subprocess.run(
        [*command, "--results=reports/results"], cwd=project, env=variables, capture_output=True
    )
    assert not done.stderr, done.stderr
    return time.perf_counter() - started, float(done.stdout)


def scale():
    table = load_table(Project(ROOT, ROOT / "reports/results", (), ROOT / "reports/site"))
    with tempfile.TemporaryDirectory() as folder:
        projects = [Path(folder, str(size)) for size in SIZES]
        for size, project in zip(SIZES, projects, strict=True):
            generate(table, size, project)
            (project / "reports/results/census").symlink_to(ROOT / "reports/results/census")
            (project / "old.py").write_text("import torch\ntorch.load('a')\n")
            print(f"First use, {size:,} cases: {cost(project, ['why', 'mask'])[0]:.1f} s")
        for name, arguments in QUESTIONS.items():
            turns = [[cost(each, arguments) for each in projects] for _ in range(REPEATS)]
            (seconds, size), (more_seconds, more_size) = (
                map(statistics.median, zip(*costs, strict=True))
                for costs in zip(*turns, strict=True)
            )
            ratios = more_seconds / seconds, more_size / size
            figures = f"{seconds:.2f} s x {ratios[0]:.2f}, {size:.0f} MB x {ratios[1]:.2f}"
            report(name, figures, max(ratios) <= LIMIT)
