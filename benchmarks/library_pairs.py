"""Holds the table of libraries, and `stack`'s commands, against plain environments and stock torch.

Each stock torch is a large download, so a few releases are drawn first, and then their pairs.
"""

import json
import random
import re
import shlex
import shutil
import subprocess
import sys
from collections import Counter
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import MATRIX, ROOT, python_of, report
from packaging.specifiers import SpecifierSet
from uv import find_uv_bin

from canitorch.cells.envs.builder.installer import uv_environment
from canitorch.subjects.installs.reading import shipped_tables
from canitorch.subjects.installs.stacks import Stack
from canitorch.subjects.libraries.model import as_of, numpy_limits
from canitorch.subjects.libraries.reading import LibraryCensus

TABLE = LibraryCensus(MATRIX, [ROOT / "reports/results"])
RELEASES, PAIRS, QUESTIONS = 5, 10, 4  # the last two for each release


class Plain:
    """New environments for one release, which share only uv's cache and compiled bytecode."""

    def __init__(self, torch, folder):
        self.torch, self.folder = torch, folder
        self.variables = uv_environment() | {
            "VIRTUAL_ENV": str(folder / "env"),
            "UV_CACHE_DIR": str(folder / "downloads"),
            "PYTHONPYCACHEPREFIX": str(folder / "bytecode"),
            "HF_HUB_OFFLINE": "1",
        }
        self.variables.pop("PYTHONDONTWRITEBYTECODE", None)
        (folder / "given.txt").write_text("torch\ntorchvision\nnumpy")

    def ending(self, name, version, *installs):
        # Only the interpreter is taken, so any release that has this Python will do.
        python = TABLE.python_for(name, version, self.torch)
        python = python_of(
            next((t for t in TABLE.releases if TABLE.python_of(t) == python), self.torch), python
        )
        shutil.rmtree(self.folder / "env", ignore_errors=True)
        commands = [[python, "-m", "venv", "--without-pip", "env"]]
        commands += [[find_uv_bin(), "pip", "install", "-q", *each] for each in installs]
        for command in [*commands, ["env/bin/python", "-c", MATRIX.libraries[name].use]]:
            done = subprocess.run(
                command, cwd=self.folder, env=self.variables, capture_output=True, text=True
            )
            if done.returncode:
                said = " ".join(done.stderr.split())[-200:]
                return "not installed" if command in commands else "fails", said
        return "works", ""

    def of_its_date(self, name, version):
        library, stack = MATRIX.libraries[name], Stack(shipped_tables(), self.torch)
        released, python = (
            TABLE.released(name, version),
            TABLE.python_for(name, version, self.torch),
        )
        first = [f"torch=={self.torch}", "numpy", *numpy_limits(released, python), *stack.limits]
        first += ["numpy<2"] if TABLE.resolved(name, version, python).needs_numpy_1 else []
        for each in library.companions:
            first += [f"{each}=={stack.companion(each, python)[-1]}", *stack.beside_companion(each)]
        day = date.fromisoformat(as_of(released, python)) + timedelta(days=7)
        then = [f"{name}=={version}", "setuptools<80", "packaging", *library.beside]
        return self.ending(
            name, version, first, [*then, f"--exclude-newer={day}", "--excludes=given.txt"]
        )

    def as_advised(self, name, wanted):
        asked = [
            sys.executable,
            "-m",
            "canitorch",
            "stack",
            self.torch,
            f"--with={wanted}",
            "--json",
        ]
        (fit,) = json.loads(subprocess.run(asked, stdout=subprocess.PIPE).stdout)["releases"]
        version = re.search(rf" {name}==(\S+)", fit["install"])[1]
        return self.ending(
            name, version, *(shlex.split(each)[2:] for each in fit["install"].split("\n"))
        )


def pairs(seed=31):
    drawn, counts = random.Random(seed), Counter()
    for torch in drawn.sample(TABLE.releases, RELEASES):
        runs = [(n, v, run) for n in MATRIX.libraries for v, run in TABLE.runs(n, torch).items()]
        with TemporaryDirectory(prefix="canitorch-benchmark-") as folder:
            plain = Plain(torch, Path(folder))
            for name, version, run in drawn.sample([e for e in runs if not e[2].is_gap], PAIRS):
                status, said = plain.of_its_date(name, version)
                counts["pairs", status == run.status] += 1
                print(f"{torch} {name} {version}: {run.status}; plain: {status} {said}", flush=True)
            usable = [name for name in MATRIX.libraries if TABLE.installable(name, torch)]
            for at, name in enumerate(drawn.choices(usable, k=QUESTIONS)):
                pinned = f"{name}=={drawn.choice(TABLE.installable(name, torch))}"
                status, said = plain.as_advised(name, pinned if at % 2 else name)
                counts["commands", status == "works"] += 1
                print(f"{torch} --with {pinned if at % 2 else name}: {status} {said}", flush=True)
    for kind in ("pairs", "commands"):
        right, wrong = counts[kind, True], counts[kind, False]
        report(f"library {kind} in plain environments", f"{right} of {right + wrong}", not wrong)


def declared_ranges():
    """Among versions that work on some release, so that a fault of their own is left out."""
    counts = Counter()
    for name in MATRIX.libraries:
        runs = [(t, v, run) for t in TABLE.releases for v, run in TABLE.runs(name, t).items()]
        sound = {version for _, version, run in runs if run.status == "works"}
        for torch, version, run in runs:
            if version in sound and not run.is_gap and run.declares is not None:
                counts[torch in SpecifierSet(run.declares), run.status] += 1
    for is_admitted, wrong in ((True, "fails"), (False, "works")):
        total = counts[is_admitted, "works"] + counts[is_admitted, "fails"]
        which = "admitted" if is_admitted else "excluded"
        print(f"{counts[is_admitted, wrong]:,} of {total:,} {which} pairs: {wrong}")


if __name__ == "__main__":
    declared_ranges()
    pairs()
