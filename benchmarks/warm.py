"""Runs in environments that are already cached."""

import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

from measuring import (
    FOUNDING,
    JOBS,
    RELEASES,
    ROOT,
    canitorch,
    python_of,
    report,
    scratch_project,
    timed,
    write_scripts_as_cases,
)

from canitorch.cells.envs.cache import Cache
from canitorch.core.processes import Cancellation
from canitorch.core.project import cache_folder
from canitorch.probe.facts import cell_variables

ROUNDS = 3  # of which the median counts
FORKED_RELEASES = ["1.4.0", "1.13.1", "2.16.0"]
PLAIN_NOXFILE = """
import nox

@nox.session(python=False)
@nox.parametrize("python", {pythons!r})
def forked(session, python):
    path, variables = python
    session.run(path, "-m", "pytest", "--forked", "cases", env=variables, success_codes=[0, 1])
"""


def import_floor():
    pythons = [python_of(release) for release in reversed(RELEASES)]
    started = time.perf_counter()
    with ThreadPoolExecutor(JOBS) as pool:
        commands = [[python, "-c", "import torch"] for python in pythons]
        list(
            pool.map(lambda command: timed(command, variables=cell_variables("cpu", {})), commands)
        )
    return time.perf_counter() - started


def floor():
    """The five founding cases, and one script, against a bare import on every release."""
    with scratch_project(FOUNDING) as project:
        # From the committed results, so that the failures are known ones, as in any later run.
        merge = [sys.executable, "-m", "canitorch", "merge", ROOT / "reports/results"]
        timed(merge, cwd=project)
        import_floor()  # or the first timed step alone would read from a cold disk
        script = "import torch; print((torch.ones(2) + 1).tolist())"
        rounds = [
            (
                canitorch("run", "--force", "--torch=all", "--no-report", cwd=project),
                import_floor(),
                canitorch("try", "-c", script, "--torch=all", cwd=project),
            )
            for _ in range(ROUNDS)
        ]
    for each in rounds:
        print("      cases {:.1f} s, floor {:.1f} s, script {:.1f} s".format(*each))
    cases, seconds, tried = map(statistics.median, zip(*rounds, strict=True))
    for name, took, target in (("five cases", cases, 1.6), ("one script", tried, 1.3)):
        figures = f"{took / seconds:.2f} x the floor ({took:.1f} s against {seconds:.1f} s)"
        report(f"{name} on {len(RELEASES)} releases", figures, took <= target * seconds)


def forked():
    """The reference scripts as checks, against plain nox with pytest --forked. One job each."""
    with scratch_project() as project:
        write_scripts_as_cases(project)
        (project / "conftest.py").write_text("import torch\n")
        pythons = []
        for release in FORKED_RELEASES:
            python, plugins = python_of(release), project / f"plugins-{release}"
            install = [sys.executable, "-m", "uv", "pip", "install", "--no-deps"]
            timed([*install, "--python", python, "--target", plugins, "pytest-forked", "py"])
            pythons.append((str(python), {"PYTHONPATH": str(plugins), **cell_variables("cpu", {})}))
        (project / "noxfile.py").write_text(PLAIN_NOXFILE.format(pythons=pythons))
        run = ["run", "--force", "--no-report", "--torch", ",".join(FORKED_RELEASES)]
        nox = [sys.executable, "-m", "nox"]
        rounds = [
            (timed(nox, cwd=project), canitorch(*run, jobs=1, cwd=project))
            for _ in range(1 + ROUNDS)
        ]
    plain, ours = map(statistics.median, zip(*rounds[1:], strict=True))  # the first warms both
    figures = f"{plain / ours:.2f} x faster ({ours:.1f} s against {plain:.1f} s)"
    report("reference scripts against pytest --forked", figures, plain >= 2 * ours)


def idle():
    """The whole catalogue on every release, with nothing to do."""
    command = [sys.executable, "-m", "canitorch", "run", "--torch=all", "--json"]
    why = [*command[:3], "why", "RuntimeError: Found dtype Double but expected Float"]
    pairs = [[timed(each, cwd=ROOT) for each in (command, why)] for _ in range(6)][1:]
    ratio, (own, floor) = (
        statistics.median(a / b for a, b in pairs),
        map(statistics.median, zip(*pairs, strict=True)),
    )
    report("nothing to do", f"{ratio:.1f} x why ({own:.2f} s against {floor:.2f} s)", ratio <= 4)


def disk():
    """By du, so that holes and shared files count as they do on the disk. With the Pythons."""

    def size(*folders):
        listing = subprocess.check_output(["du", "-sB1", *folders], text=True)
        return sum(int(line.split()[0]) for line in listing.splitlines())

    cache = Cache(cache_folder(), 0, Cancellation())
    environments = {release: python_of(release).parents[1] for release in RELEASES}
    largest, release = max((size(folder), release) for release, folder in environments.items())
    total = size(*environments.values(), *cache.path("").glob("python-*"))
    figures = (
        f"{total / 1e9:.1f} GB for {len(RELEASES)}; at most {largest / 1e9:.2f} GB ({release})"
    )
    report("disk", figures, total <= 30e9 and largest <= 1e9)
