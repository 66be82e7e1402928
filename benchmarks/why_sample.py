"""Asks `why` about each error in why_sample.yaml, and tallies the scores that are noted there.

A score holds only for the answer that was read. Exits with 1 if an answer now begins otherwise.
"""

import subprocess
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml
from measuring import VARIABLES

sample = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text("utf-8"))
tallies, changed = {True: Counter(), False: Counter()}, []
with TemporaryDirectory() as folder:
    for each in sample:
        Path(folder, "error.txt").write_text(each["error"], "utf-8")
        command = [sys.executable, "-m", "canitorch", "why", "error.txt"]
        variables = VARIABLES | {"XDG_DATA_HOME": folder}
        done = subprocess.run(command, cwd=folder, env=variables, capture_output=True, text=True)
        if done.stdout.partition("\n")[0] == each["first_line"]:
            tallies[each["from_a_version"]][each["score"]] += 1
        else:
            changed.append(each["source"])
print(f"from a version: {dict(tallies[True])}\nnot from one: {dict(tallies[False])}")
if changed:
    sys.exit("To be scored again:\n" + "\n".join(changed))
