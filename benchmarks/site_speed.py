"""The site's time, memory and size, and how fast a filter answers.

    python benchmarks/site_speed.py [--against CHECKOUT] [--cases 1000]

It renders a copy of this project in three states. With --against, the code of another checkout
renders the same copy in turn, and the ratios are printed. The large project repeats this one's
measured cases under new names.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path

import psutil
from playwright.sync_api import sync_playwright

from canitorch.core.project import SHIPPED, SHIPPED_RESULTS, Project
from canitorch.store.encoding import encode
from canitorch.subjects.cases.loading import load_table

sys.path.append(str(SHIPPED / "tests"))
from chromium import launch

PASTE = "Traceback (most recent call last):\nRuntimeError: Found dtype Double but expected Float"
FILTERS = [
    ("topic", "masks"),
    ("status", "wrong"),
    ("device", "cpu"),
    ("release", "1.7.1"),
    ("q", "mask"),
    ("q", PASTE),
]
REPEATS = 3
# From the input to the frame that shows its answer.
ANSWER_TIME = """async ([name, value]) => {
    const start = performance.now();
    canitorch.set({ [name]: value });
    do await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
    while (document.querySelector('main').ariaBusy === 'true');
    return performance.now() - start;
}"""


def render(code, root, cache):
    """The seconds of the whole command, and the most memory that its processes held together."""
    variables = os.environ | {"PYTHONPATH": str(code / "src"), "CANITORCH_CACHE": str(cache)}
    command = [sys.executable, "-m", "canitorch", "report", "--out", cache / "site"]
    start, peak = time.perf_counter(), 0
    with psutil.Popen(command, cwd=root, env=variables, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                every = [process, *process.children()]
                peak = max(peak, sum(each.memory_full_info().pss for each in every))
            time.sleep(0.25)
    assert process.returncode == 0
    return time.perf_counter() - start, peak / 1e6


def edit(paths):
    for path in paths:
        path.write_bytes(path.read_bytes() + b"# edited\n")


def print_renders(folder, checkouts):
    root = folder / "copy"
    for name in ("cases", "reports/results"):
        shutil.copytree(SHIPPED / name, root / name)
    shutil.copy(SHIPPED / "matrix.yaml", root)
    cases = sorted(root.glob("cases/*/test_*.py"))
    states = {"an empty cache": [], "every case changed": cases, "one case changed": cases[:1]}
    for state, changed in states.items():
        edit(changed)
        runs = [render(code, root, folder / f"cache-{at}") for at, code in enumerate(checkouts)]
        told = " against ".join(f"{seconds:.1f} s and {memory:.0f} MB" for seconds, memory in runs)
        for other in runs[1:]:
            ratios = (own / its for own, its in zip(runs[0], other, strict=True))
            told += ": {:.2f} x the time, {:.2f} x the memory".format(*ratios)
        print(f"{state}: {told}", flush=True)
    for at in range(len(checkouts)):
        files = [each for each in (folder / f"cache-{at}/site").rglob("*") if each.is_file()]
        print(f"{sum(each.stat().st_size for each in files) / 1e6:.1f} MB in {len(files):,} files")


def generate(table, size, root):
    measured = [case for case in table.cases if is_measured(table, case)]
    copies = {f"{case.id}-{n}": case for n, case in enumerate(islice(cycle(measured), size))}
    for name, case in copies.items():
        (root / "cases" / case.topic).mkdir(parents=True, exist_ok=True)
        (root / "cases" / case.topic / f"test_{name}.py").write_bytes(case.content)
    shutil.copy(SHIPPED / "matrix.yaml", root)
    (root / "reports/results").mkdir(parents=True)
    for cell in table.cells.values():
        measurements = tuple(with_copies(each, copies) for each in cell.measurements)
        copy = cell.model_copy(update={"measurements": measurements})
        (root / "reports/results" / f"{cell.key}.json").write_bytes(encode(copy))


def is_measured(table, case):
    return any(table.result(case, each, table.releases[-1], "cpu").findings for each in case.checks)


def with_copies(measurement, copies):
    checks = {
        f"{name}::{check.name}": records
        for name, case in copies.items()
        for check in case.checks
        if (records := measurement.checks.get(f"{case.id}::{check.name}"))
    }
    return measurement.model_copy(update={"checks": checks})


def print_filter_times(site):
    with sync_playwright() as playwright:
        page = launch(playwright).new_page(viewport={"width": 1440, "height": 900})
        page.goto(f"{(site / 'index.html').as_uri()}?all=1", timeout=0)
        for each in ("mask", ""):  # loads what a search needs, as focusing the box does
            page.evaluate(ANSWER_TIME, ["q", each])
        for name, value in FILTERS:
            times = [page.evaluate(ANSWER_TIME, [name, each]) for each in [value, ""] * REPEATS]
            middle = statistics.median(times)
            print(f"  {name}={value[:9]}: median {middle:.0f} ms, slowest {max(times):.0f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", type=Path)
    parser.add_argument("--cases", type=int, default=1000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        print_renders(folder, [SHIPPED, *filter(None, [arguments.against])])
        table = load_table(Project(SHIPPED, SHIPPED_RESULTS, (), folder))
        generate(table, arguments.cases, folder / "large")
        seconds, _ = render(SHIPPED, folder / "large", folder / "cache")
        print(f"{arguments.cases:,} generated cases: {seconds:.1f} s", flush=True)
        print_filter_times(folder / "cache/site")


if __name__ == "__main__":
    main()
