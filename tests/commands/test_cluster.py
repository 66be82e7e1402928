"""Cells on a Dask cluster."""

import json
import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager

import psutil
import pytest
from dask_cluster import cluster, process, until
from support import COMMAND, MIDDLE, OLD, canitorch, snapshot, write_case

pytestmark = pytest.mark.slow

RUN = ["run", f"--torch={OLD},{MIDDLE}", "--no-report", "--json"]
CHECKS = """
    import os, time

    def test_divide(device="cpu"):
        assert (torch.tensor([5], device=device) / 4).tolist() == [1.25]

    def test_wait_at_the_gate():
        gate = os.environ.get("GATE")
        if gate and torch.__version__.startswith("1.5"):
            with open(gate + ".draft", "w") as stream:
                stream.write(os.environ["TMPDIR"].split("/")[-3] + " " + str(os.getpid()))
            os.rename(gate + ".draft", gate + ".reached")
            while not os.path.exists(gate):
                time.sleep(0.05)
"""


def without_dates(store):
    return {name: re.sub(rb'"since":"[^"]+"', b"", text) for name, text in snapshot(store).items()}


@pytest.fixture
def alone(project):
    """What one machine stores."""
    write_case(project, "division", CHECKS, signatures=["assert [1] == [1.25]"], timeout=300)
    canitorch(*RUN, "--device=cpu", "--results=alone", cwd=project)
    return without_dates(project / "alone")


def test_two_workers_give_what_one_machine_does_whatever_befalls_them(project, tmp_path, alone):
    gate, reached = tmp_path / "gate", tmp_path / "gate.reached"
    with cluster(tmp_path, ["a", "b"], CUDA_VISIBLE_DEVICES="") as (address, workers):
        run = [*RUN, f"--scheduler={address}", f"--env=GATE={gate}", f"--allow-write={tmp_path}"]

        @contextmanager
        def held_at_the_gate(store):
            gate.unlink(missing_ok=True)
            reached.unlink(missing_ok=True)
            command = [*COMMAND, *run, f"--results={store}"]
            with process(command, cwd=project, stdout=subprocess.PIPE) as client:
                until(reached.exists)
                until((project / store / f"{MIDDLE}-cpu.json").exists)  # stored as it arrives
                worker, check = reached.read_text().split()
                yield client, workers[worker], psutil.Process(int(check))

        gate.touch()
        answer = canitorch(*run, "--results=whole", cwd=project).json
        assert without_dates(project / "whole") == alone
        assert answer["not_run"] == [
            {"cell": f"{torch}-cuda", "reason": "no GPU"} for torch in (OLD, MIDDLE)
        ]

        with held_at_the_gate("interrupted") as (client, _, check):
            client.send_signal(signal.SIGTERM)  # as Ctrl-C, which a shell's background jobs ignore
            assert client.wait(100) == 130
            until(lambda: not check.is_running() or check.status() == psutil.STATUS_ZOMBIE)

        with held_at_the_gate("killed") as (client, worker, _):
            worker.kill()
            worker.wait()
            gate.touch()
            assert client.wait(200) == 0
            assert json.loads(client.stdout.read())["ran"] == 4
        assert without_dates(project / "killed") == alone


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
def test_over_tls(project, tmp_path, alone):
    certificate, key = tmp_path / "cluster.crt", tmp_path / "cluster.key"
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=cluster"
    files = ["-keyout", key, "-out", certificate]
    subprocess.run(["openssl", *request.split(), *files], check=True, capture_output=True)
    prefix = "DASK_DISTRIBUTED__COMM__TLS__"
    tls = {f"{prefix}CA_FILE": str(certificate)}
    for role in ("SCHEDULER", "WORKER", "CLIENT"):
        tls |= {f"{prefix}{role}__CERT": str(certificate), f"{prefix}{role}__KEY": str(key)}
    (tmp_path / "gate").touch()
    with cluster(tmp_path, ["a"], ["--protocol=tls"], **tls) as (address, _):
        assert address.startswith("tls://127.0.0.1:")
        run = [*RUN, "--device=cpu", f"--scheduler={address}", "--results=tls"]
        assert "needs certificates" in canitorch(*run, cwd=project, expect=2).stderr
        canitorch(*run, cwd=project, env=tls)
    assert without_dates(project / "tls") == alone


def test_an_interrupt_inside_a_finaliser_still_ends_the_command():
    script = """if True:
        import signal, time
        from canitorch.cli import main
        from canitorch.cli.commands import cells

        class Future:
            def __del__(self):
                signal.raise_signal(signal.SIGTERM)

        def command():
            Future()
            time.sleep(30)

        cells.command = command
        main()
    """
    assert subprocess.run([sys.executable, "-c", script, "cells"]).returncode == 130
