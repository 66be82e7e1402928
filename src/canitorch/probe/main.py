"""Starts a job: says what this cell is, or why it cannot be measured, and hands over."""

import gc
import importlib
import json
import os
import sys
import tempfile
import traceback

from . import events, isolation
from .confinement.policy import policy
from .facts import cell_facts
from .gpu import probe_gpu


def main(folder: str) -> None:
    status = 1
    try:
        _run(folder)
        status = 0
    except BaseException:
        traceback.print_exc()
    finally:
        sys.stderr.flush()
        os._exit(status)  # tearing torch down takes longer than most jobs


def _run(folder: str) -> None:
    gc.disable()  # importing torch is a fifth faster without; each child turns it on again
    events.open_channel()
    isolation.become_supervisor()
    with open(os.path.join(folder, "job.json"), encoding="utf-8") as file:
        job = json.load(file)
    policy.update(job["policy"])
    job["files"] = os.path.join(folder, "files")
    os.chdir(tempfile.gettempdir())

    if job["device"] == "cuda" and job.get("without_gpu"):
        _run_without_gpu(job)
        return
    kind = importlib.import_module("." + job["kind"], __package__)
    if job.get("imports_torch", kind.IMPORTS_TORCH):
        importlib.import_module("torch")
    facts = cell_facts()
    if job["device"] == "cuda":
        gpu = probe_gpu()
        if "reason" in gpu:
            events.emit("unavailable", reason=gpu["reason"])
            return
        facts.update(gpu)
    events.emit("ready", facts=facts)
    kind.run(job)
    events.emit("done")


def _run_without_gpu(job: events.Json) -> None:
    from .without_gpu.start import start

    facts = dict(cell_facts(), **start())
    if "reason" in facts:
        events.emit("unavailable", reason=facts["reason"])
        return
    kind = importlib.import_module(".without_gpu." + job["kind"].partition(".")[0], __package__)
    events.emit("ready", facts=facts)
    kind.run(job)
    events.emit("done")
