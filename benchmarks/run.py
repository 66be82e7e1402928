"""Runs the named benchmarks, or all. They need a machine that is doing nothing else."""

import argparse
import runpy
import sys
from pathlib import Path

import answer_speed
import cold
import confinement
import fidelity
import scale
import stack_installs
import warm
import warm_cells

HERE = Path(__file__).parent


def script(name):
    def run():
        sys.argv = [name]
        runpy.run_path(str(HERE / name), run_name="__main__")

    return run


BENCHMARKS = {
    "disk": warm.disk,
    "floor": warm.floor,
    "forked": warm.forked,
    "idle": warm.idle,
    "warm": warm_cells.speed,
    "warm-fidelity": warm_cells.fidelity,
    "warm-kills": warm_cells.kills,
    "confinement": confinement.cost,
    "cold": cold.cold,
    "fidelity": fidelity.fidelity,
    "scale": scale.scale,
    "stack": stack_installs.installs,
    "stack-speed": stack_installs.speed,
    "answers": answer_speed.answers,
    "why": script("why_speed.py"),
    "why-sample": script("why_sample.py"),
    "tables": script("tables.py"),
    "check": script("check_speed.py"),
    "libraries": script("check_libraries.py"),
    "library-pairs": script("library_pairs.py"),
    "library-speed": script("library_speed.py"),
    "package-names": script("package_names.py"),
    "census": script("census_speed.py"),
    "values": script("values_census.py"),
    "checkpoints": script("checkpoints.py"),
    "findings": script("values_findings.py"),
    "explain": script("explain.py"),
    "shrink": script("shrink.py"),
    "import": answer_speed.importing,
    "site": script("site_speed.py"),
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("names", nargs="*", help=", ".join(BENCHMARKS))
names = parser.parse_args().names or list(BENCHMARKS)
if unknown := set(names) - set(BENCHMARKS):
    parser.error(f"no benchmark is named {min(unknown)}")
for name in names:
    BENCHMARKS[name]()
