"""From the shared options to the selected cells and a scheduler for them."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from canitorch.backends.choice import open_backend
from canitorch.backends.existing import ExistingBackend
from canitorch.backends.protocol import Settings
from canitorch.cli.options import CellOptions
from canitorch.cli.progress import TerminalProgress
from canitorch.errors import BadInput
from canitorch.matrix.model import Device, Matrix
from canitorch.matrix.selectors import Selection, select_cells, select_releases
from canitorch.processes import Cancellation
from canitorch.runner.machine import MachineScheduler, default_jobs
from canitorch.runner.tasks import Scheduler


@contextmanager
def scheduled_cells(
    options: CellOptions,
    matrix: Matrix,
    default_torch: str = "quick",
    default_device: Device | None = None,
) -> Iterator[tuple[Selection, Scheduler]]:
    _refuse_conflicts(options)
    settings = Settings(
        options.backend,
        options.python,
        options.source,
        options.stock,
        options.budget,
        options.base_image,
    )
    device = options.device or default_device
    selection = select_cells(
        matrix, default_torch if options.torch is None else options.torch, device
    )
    with ExitStack() as stack:
        progress = stack.enter_context(TerminalProgress())
        if options.scheduler:
            from canitorch.runner.cluster import connect

            cluster = connect(options.scheduler, options.no_tls, settings, progress, options.jobs)
            yield selection, stack.enter_context(cluster)
            return
        cancellation = Cancellation()
        backend = open_backend(settings, cancellation)
        if isinstance(backend, ExistingBackend):
            selection = _existing_cells(backend, matrix, options.torch, device)
        jobs = options.jobs or default_jobs()
        yield selection, MachineScheduler(backend, jobs, progress, cancellation)


def _refuse_conflicts(options: CellOptions) -> None:
    conflicts = {
        "--backend docker": options.backend == "docker",
        "--source pytorch": options.source == "pytorch",
        "--stock": options.stock,
        "--scheduler": options.scheduler,
    }
    for option, given in conflicts.items():
        if given and options.python:
            raise BadInput(f"--python uses an environment as it is, so {option} cannot apply")


def _existing_cells(
    backend: ExistingBackend, matrix: Matrix, torch: str | None, device: Device | None
) -> Selection:
    cells = [backend.cell(matrix, each) for each in ([device] if device else matrix.devices)]
    if torch and cells[0].torch not in select_releases(matrix, torch).names:
        raise BadInput(f"--python has torch {cells[0].torch}, not {torch}", "Leave out --torch.")
    return Selection(cells, frozenset(cell.id for cell in cells if device), device)
