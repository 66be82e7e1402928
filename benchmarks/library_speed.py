"""What the libraries' tables cost: to measure, to search without them, and in each answer."""

import json
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml
from library_pairs import Plain
from measuring import MATRIX, ROOT, canitorch, python_of, report, scratch_project, timed

from canitorch.core.matrix.loading import load_matrix
from canitorch.subjects.libraries.reading import LibraryCensus

RELEASES = ["1.11.0", "1.12.1", "1.13.1"]
VERSIONS = {"transformers": ">=4.30,<4.34", "accelerate": ">=0.20,<0.24"}
BEFORE = "a196249"  # the last release without these tables
ROUNDS = 5
QUESTIONS = {
    "why": ["torch-six", "sm120", "argsort", "nms-missing", "bce-long-label"],
    "stack": ["2.1.2"],
}


def cost_of_a_pair():
    """With one job. Neither side's time holds the download of torch."""
    for torch in RELEASES:
        python_of(torch)
    with scratch_project() as project:
        written = yaml.safe_load((project / "matrix.yaml").read_text())
        own = {n: written["libraries"][n] | {"versions": v} for n, v in VERSIONS.items()}
        (project / "matrix.yaml").write_text(yaml.safe_dump(written | {"libraries": own}))
        options = "--table=libraries", f"--torch={','.join(RELEASES)}", "--results=own", "--force"
        ours = canitorch("census", *options, jobs=1, cwd=project)
        table = LibraryCensus(load_matrix(project / "matrix.yaml"), [project / "own"])
        pairs = {t: [(n, v) for n in own for v in table.runs(n, t)] for t in RELEASES}
    theirs = 0
    for torch, own in pairs.items():
        with TemporaryDirectory(prefix="canitorch-benchmark-") as folder:
            plain = Plain(torch, Path(folder))
            plain.of_its_date(*own[0])
            started = time.perf_counter()
            for each in own:
                plain.of_its_date(*each)
            theirs += time.perf_counter() - started
    count = sum(map(len, pairs.values()))
    figures = f"{ours / theirs:.2f} times ({ours / count:.1f} s against {theirs / count:.1f} s)"
    report(f"each of {count} pairs against a fresh uv venv", figures, ours <= theirs / 2)


def runs_of_a_search():
    code = "import torch\ntorch.manual_seed(0)\n" + MATRIX.libraries["transformers"].use
    asked = "bisect", "-c", code, "--torch=1.13.1", "--over=transformers", "--from=4.30", "--json"
    done = subprocess.run([sys.executable, "-m", "canitorch", *asked], stdout=subprocess.PIPE)
    found = json.loads(done.stdout)
    changes = ", ".join(f"{each['before']} to {each['after']}" for each in found["changes"])
    count = len(found["tested"])
    report(
        "bisect --over transformers", f"{count} versions, and a change from {changes}", count <= 10
    )


def time_of_answers():
    with TemporaryDirectory() as folder:
        archive = subprocess.run(["git", "archive", BEFORE], cwd=ROOT, stdout=subprocess.PIPE)
        subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)

        def seconds(root, command, each):
            given = str(ROOT / f"tests/data/field/{each}.txt") if command == "why" else each
            words = [sys.executable, "-m", "canitorch", command, given]
            return timed(words, root, {"PYTHONPATH": f"{root}/src"}, codes=(0, 1))

        for command, questions in QUESTIONS.items():
            ratios = [
                seconds(ROOT, command, each) / seconds(folder, command, each)
                for each in questions * ROUNDS
            ]
            ratio = statistics.median(ratios)
            report(f"{command} against {BEFORE}", f"{ratio:.2f} times", ratio <= 1.3)


if __name__ == "__main__":
    time_of_answers()
    runs_of_a_search()
    cost_of_a_pair()
