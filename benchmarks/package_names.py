"""Holds the names that were read from wheels against what can really be imported."""

import json
import random
import subprocess
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import MATRIX, ROOT, report

from canitorch.subjects.packages.names import LibraryNames
from canitorch.subjects.packages.reading import PackageCensus

TABLE = PackageCensus(MATRIX, [ROOT / "reports/results"])
PINS = ["transformers==4.40.2", "diffusers==0.27.2", "timm==0.9.16", "pytorch-lightning==1.9.5"]
MODULES = 25  # of each, beside its top one
ASK = """
import importlib, json
found = {{}}
for module, names in {}.items():
    try:
        importlib.import_module(module)
    except Exception:
        continue
    for name in names:
        try:
            exec(f"from {{module}} import {{name}}", {{}})
        except ImportError:
            found[f"{{module}}.{{name}}"] = False
        except Exception:
            pass
        else:
            found[f"{{module}}.{{name}}"] = True
json.dump(found, open("{}", "w"))
"""


def really(wanted, folder):
    """Whether each name can be imported."""
    script, answer = folder / "ask.py", folder / "answer.json"
    script.write_text(ASK.format(wanted, answer))
    options = ["--torch=2.1.2", "--as-of=2024-05-15", f"--allow-write={folder}"]
    command = [sys.executable, "-m", "canitorch", "try", script, *options]
    subprocess.run([*command, *(f"--with={each}" for each in PINS)], stdout=subprocess.DEVNULL)
    return json.loads(answer.read_text())


def main(folder):
    """It asks for every name that any version had in a drawn module."""
    drawn, wanted, read = random.Random(30), {}, {}
    for package, version in (each.split("==") for each in PINS):
        names = LibraryNames(TABLE, package)
        top, *others = (e for e in TABLE.modules(package) if names.has_module(e, version))
        for module in [top, *drawn.sample(others, MODULES)]:
            own = [each for each in TABLE.changes(package, module) if "." not in each]
            wanted[module] = drawn.sample(own, min(len(own), 150))
            read |= {(n := f"{module}.{e}"): names.look_up(n, version) for e in wanted[module]}
    real = really(wanted, folder)
    counts = Counter((read[name].state, is_there) for name, is_there in real.items())
    for state, is_there in (("missing", True), ("present", False)):
        wrong = [name for name in real if (read[name].state, real[name]) == (state, is_there)]
        total = counts[state, True] + counts[state, False]
        figures = f"{len(wrong)} of {total} are wrong {wrong[:: len(wrong) // 8 + 1]}"
        # Only a name that is wrongly missing makes a false finding.
        report(f"names read as {state}", figures, state == "present" or len(wrong) <= total / 100)


if __name__ == "__main__":
    with TemporaryDirectory(prefix="canitorch-benchmark-") as name:
        main(Path(name))
