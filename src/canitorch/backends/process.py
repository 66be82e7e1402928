"""Runs the probe as a process of this machine."""

import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from canitorch.backends.payload import job_files, read_events
from canitorch.backends.planning import free_gpu
from canitorch.backends.protocol import Event, Job
from canitorch.envs.gpus import Gpu
from canitorch.errors import DamagedEnvironment
from canitorch.matrix.model import Device
from canitorch.probe.facts import cell_variables
from canitorch.processes import Cancellation, child_process, stop


@dataclass(frozen=True)
class ProcessSession:
    python: Path
    device: Device
    variables: Mapping[str, str]
    cancellation: Cancellation
    gpus: Sequence[Gpu] = ()

    def run(self, job: Job) -> Iterator[Event]:
        with ExitStack() as stack:
            folder = stack.enter_context(_job_folder(job, self.device))
            variables = {**self.variables, **cell_variables(self.device)}
            variables["TMPDIR"] = str(folder / "tmp")
            if self.gpus:
                gpu = stack.enter_context(free_gpu(self.gpus, self.cancellation))
                variables["CUDA_VISIBLE_DEVICES"] = gpu.uuid
            log = stack.enter_context(tempfile.TemporaryFile())
            try:
                command = [self.python, folder]
                probe = stack.enter_context(
                    child_process(command, variables, log, self.cancellation)
                )
            except OSError as error:
                cause = f"environment broken: its Python does not start: {error.strerror}"
                raise DamagedEnvironment(cause) from error
            overdue = threading.Event()

            def give_up() -> None:
                overdue.set()
                stop(probe)

            def last_words() -> str:
                status = probe.wait()
                log.seek(max(0, log.seek(0, 2) - 4000))
                if overdue.is_set():
                    return f"the probe did not finish in {job.time_limit:g} s"
                if status < 0:
                    return f"the probe was killed by signal {-status}"
                return log.read().decode(errors="replace") or f"the probe exited with {status}"

            watchdog = threading.Timer(job.time_limit, give_up)
            stack.callback(watchdog.cancel)
            watchdog.start()
            assert probe.stdout
            yield from read_events(probe.stdout, last_words)


@contextmanager
def _job_folder(job: Job, device: Device) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="canitorch-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        (folder / "tmp").mkdir()
        for relative, content in job_files(job, device).items():
            (folder / relative).parent.mkdir(parents=True, exist_ok=True)
            (folder / relative).write_bytes(content)
        yield folder
