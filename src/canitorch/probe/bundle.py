"""The program inside a bundle: runs its jobs with this Python, and writes one result file."""

import argparse
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import zipfile
from contextlib import contextmanager, suppress
from typing import Iterator, List

from .events import Json
from .facts import cell_variables
from .without_gpu.comparing import comparison

FORMAT = 1
EXIT_COULD_NOT_RUN, EXIT_INTERRUPTED = 3, 130


def main(archive: str) -> None:
    parser = argparse.ArgumentParser(description="Measure the torch of this Python.")
    parser.add_argument("--out", default="canitorch-result.json", help="the result file")
    parser.add_argument("--device", choices=["cpu", "cuda"], help="only this device")
    parser.add_argument("--without-gpu", action="store_true", help="even if there is no GPU")
    arguments = parser.parse_args()
    if os.path.exists(arguments.out):
        parser.error("{} exists. Move it, or name another with --out.".format(arguments.out))
    if not os.access(os.path.dirname(os.path.abspath(arguments.out)), os.W_OK):
        parser.error("cannot write {}. Name another with --out.".format(arguments.out))

    for ending in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(ending) != signal.SIG_IGN:  # as under nohup
            signal.signal(ending, signal.default_int_handler)
    runs: List[Json] = []
    status = 0
    try:
        with _passing_folder() as folder, zipfile.ZipFile(archive) as bundle:
            bundle.extractall(folder)
            for job in json.loads(bundle.read("jobs.json").decode()):
                has_gpu = any("gpu" in run["facts"] for run in runs)
                if job["without_gpu"]:
                    if arguments.without_gpu or has_gpu:
                        status = max(status, _run(job, folder, runs, arguments.without_gpu))
                elif arguments.device in (None, job["device"]):
                    by_name = bool(arguments.device) and not arguments.without_gpu
                    status = max(status, _run(job, folder, runs, by_name))
    except KeyboardInterrupt:
        status = EXIT_INTERRUPTED
    for line in comparison(runs):
        print(line)
    if runs:
        _write(arguments.out, {"kind": "bundle-result", "format": FORMAT, "runs": runs})
        print("Wrote {0}. Take it home, and run: canitorch merge {0}".format(arguments.out))
    sys.exit(status)


@contextmanager
def _passing_folder() -> Iterator[str]:
    """Another process removes it, so that it goes even when this one is killed."""
    folder, (until_closed, held) = tempfile.mkdtemp(), os.pipe()
    remover = os.fork()
    if not remover:
        os.setsid()
        os.close(held)
        os.read(until_closed, 1)
        for _ in range(50):  # a probe may still be writing
            shutil.rmtree(folder, ignore_errors=True)
            time.sleep(0.1 if os.path.exists(folder) else 0)
        os._exit(0)
    try:
        yield folder
    finally:
        os.close(held)
        os.waitpid(remover, 0)


def _run(job: Json, folder: str, runs: List[Json], by_name: bool) -> int:
    """Adds to `runs` whatever was observed, and gives an exit status."""
    label = "{kind} on {device}".format(**job) + (" without a GPU" if job["without_gpu"] else "")
    print("Running", label, file=sys.stderr)
    variables = cell_variables(job["device"], dict(os.environ, TMPDIR=folder, LC_ALL="C.UTF-8"))
    command = [sys.executable, os.path.join(folder, job["folder"])]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, env=variables, stdout=pipe, stderr=pipe) as probe:
        try:
            stdout, stderr = probe.communicate()
        finally:
            probe.terminate()  # not killed: it then ends the checks that it started
    events = []
    for line in stdout.decode(errors="replace").split("\n"):
        with suppress(ValueError):
            events += [json.loads(line)] if line.startswith("{") else []
    kinds = [event.get("event") for event in events]
    if "ready" in kinds:
        runs.append(
            {
                "kind": job["kind"],
                "device": job["device"],
                "moment": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
                "facts": events[kinds.index("ready")]["facts"],
                "events": [each for each in events if each.get("event") not in ("ready", "done")],
            }
        )
    for event in events:
        if event.get("event") == "unmeasured" and "case" in event:
            print("not-run: {case}::{check}: {reason}".format(**event), file=sys.stderr)
    if "done" in kinds:
        return 0
    if "unavailable" in kinds:
        print("not-run: {}: {}".format(label, events[-1]["reason"]), file=sys.stderr)
        return EXIT_COULD_NOT_RUN if by_name else 0
    cause = stderr.decode(errors="replace").strip().rpartition("\n")[2]
    print(
        "error: {}: {}. This Python needs torch and pytest.".format(label, cause), file=sys.stderr
    )
    return EXIT_COULD_NOT_RUN


def _write(path: str, document: Json) -> None:
    draft = "{}.{}.tmp".format(path, os.getpid())
    with open(draft, "x", encoding="utf-8") as file:
        json.dump(document, file)
    os.replace(draft, path)
