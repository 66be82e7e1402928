"""Asks two installations of canitorch the same questions, and prints where their answers differ.

    python benchmarks/same_answers.py OTHER/.venv/bin/canitorch

It holds a redesign to the answers of a release. Exits with 1 if any differs.
"""

import argparse
import difflib
import json
import random
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import JOBS, RELEASES, ROOT, VARIABLES

DATA = ROOT / "tests/data"
NAMES = """torch.symeig torch.mm F.gelu torch.load nn.Linear torch.compile torch._six Adam
    torch.div transforms.Resize torch.amp.autocast torch.laod"""
OTHERS = """
    stack | stack 1.7 | stack 2.6.0+cu118 | stack --gpu 'RTX 5090' | stack --gpu V100
    stack --python-version 3.8 | stack --platform windows | stack --with torchvision==0.15.2
    values | values 2.6 | values 2.6 --from 1.13 | values F.gelu | values --streams
    values div-1.7.0 | values 2.6.0+cu118 | diff 1.0.1.post2 1.1.0 | diff 2.6.0+cu118
    api torch.mm --device cuda | diff 1.3.1 1.7.1 --device cuda | show | cells --torch quick
"""
MOST_LINES = 12


def questions():
    """Each as text, and every other one as JSON too."""
    chance = random.Random(0)
    cases = sorted(each.stem[5:].replace("_", "-") for each in ROOT.glob("cases/*/test_*.py"))
    examples = [each["text"] for each in json.loads((DATA / "why_examples.json").read_bytes())]
    asked = [["why", path] for path in sorted(DATA.glob("field/*.txt"))]
    asked += [["why", e, "--torch", chance.choice(RELEASES)] for e in chance.sample(examples, 40)]
    asked += [["show", each] for each in chance.sample(cases, 30)]
    asked += [["api", each] for each in NAMES.split()]
    asked += [["diff", *sorted(chance.sample(RELEASES, 2), key=RELEASES.index)] for _ in range(6)]
    for path in chance.sample(sorted(ROOT.glob("cases/*/test_*.py")), 24):
        asked.append(["check", path, *chance.choice([[], ["--from=1.4", "--to=2.6"]])])
    asked += [shlex.split(each) for each in OTHERS.strip().replace("\n", "|").split("|")]
    asked = [list(map(str, each)) for each in asked]
    return asked + [[*each, "--json"] for each in asked[::2]]


def answer(program, question, folder):
    variables = VARIABLES | {"XDG_DATA_HOME": folder}
    command = [*program, *question]
    done = subprocess.run(command, cwd=folder, env=variables, capture_output=True, text=True)
    is_json = "--json" in question and done.stdout
    text = json.dumps(json.loads(done.stdout), indent=1) if is_json else done.stdout
    return [f"exit {done.returncode}", *text.splitlines(), *done.stderr.splitlines()]


def answers(program, asked):
    with TemporaryDirectory() as folder, ThreadPoolExecutor(JOBS) as pool:
        return list(pool.map(lambda question: answer(program, question, folder), asked))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", help="the other installation's command")
    parser.add_argument("--record", type=Path, help="keep the other's answers here, and reuse them")
    arguments, asked = parser.parse_args(), questions()
    if arguments.record and arguments.record.exists():
        theirs = json.loads(arguments.record.read_bytes())
    else:
        theirs = answers([arguments.other], asked)
        if arguments.record:
            arguments.record.write_text(json.dumps(theirs))
    ours = answers([sys.executable, "-m", "canitorch"], asked)
    differing = [each for each in zip(asked, theirs, ours, strict=True) if each[1] != each[2]]
    for question, was, now in differing:
        lines = list(difflib.unified_diff(was[:3000], now[:3000], n=0, lineterm=""))[2:]
        print(shlex.join(question)[:200], *(e[:200] for e in lines[:MOST_LINES]), sep="\n    ")
    print(f"{len(asked) - len(differing)} of {len(asked)} answers are the same")
    return 1 if differing else 0


if __name__ == "__main__":
    sys.exit(main())
