"""How long `canitorch check` takes on 100,000 lines, and on ten times that.

The input is copies of cases/, which uses torch on far more of its lines than most code does.
"""

import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).parents[1]
SIZES = (100_000, 1_000_000)


def write_copies(folder: Path, wanted_lines: int) -> None:
    texts = {path.name: path.read_text() for path in sorted(ROOT.glob("cases/*/test_*.py"))}
    written = 0
    while written < wanted_lines:
        copy = folder / f"from_line_{written}"
        copy.mkdir()
        for name, text in texts.items():
            if written < wanted_lines:
                (copy / name).write_text(text)
                written += text.count("\n")


def measure(wanted_lines: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        write_copies(Path(folder), wanted_lines)
        command = [sys.executable, "-m", "canitorch", "check", folder, "--json"]
        before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
        done = subprocess.run(command, cwd=ROOT, check=True, capture_output=True)
        wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    answer = json.loads(done.stdout)
    print(
        f"{answer['lines']:>9,} lines in {answer['files']:>6,} files: {cpu:.1f} s of CPU, "
        f"{wall:.1f} s in all, {after.ru_maxrss / 1000:.0f} MB"
    )
    return cpu


if __name__ == "__main__":
    small, large = map(measure, SIZES)
    print(f"ten times the lines took {large / small:.1f} times the CPU")
