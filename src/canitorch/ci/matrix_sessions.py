"""The nox sessions of a project's matrix. Each is a thin call of the command."""

import shlex
import sys
from pathlib import Path

import nox
from nox.command import CommandFailed

from canitorch.cells.backends.choice import open_backend
from canitorch.cells.backends.confinement import Confinement
from canitorch.cells.backends.protocol import BackendName, Settings
from canitorch.ci.job_sessions import register_job_sessions
from canitorch.core.errors import CanitorchError, NotOffered
from canitorch.core.matrix.loading import load_matrix
from canitorch.core.matrix.model import Cell
from canitorch.core.matrix.selectors import STANDARD_PROFILES, select_releases
from canitorch.core.processes import Cancellation
from canitorch.core.project import MATRIX_FILE

_PREFIXES: dict[BackendName, str] = {"local": "", "docker": "docker-"}


def register() -> None:
    """Call this from a noxfile.py that lies beside matrix.yaml.

    It adds a session for each profile and each cell, on both backends, which always measure
    afresh, and those of the report and the scheduled job. Arguments after `--` go to the command.
    """
    try:
        matrix = load_matrix(Path(MATRIX_FILE))
    except CanitorchError as error:
        print(f"error: {error}", file=sys.stderr)
        raise SystemExit(error.exit_code) from None
    names = {**STANDARD_PROFILES, **matrix.profiles}
    profiles = {name: select_releases(matrix, name).names for name in names}
    _register_default("cuda" in matrix.devices)
    nox.session(name="report", python=False, default=False)(_report)
    register_job_sessions()
    for backend in _PREFIXES:
        for profile in profiles:
            _register_profile(profile, backend)
            if "cuda" in matrix.devices:
                _register_profile_without_gpu(profile, backend)
        for release in matrix.names:
            member_of = [profile for profile, releases in profiles.items() if release in releases]
            for device in matrix.devices:
                _register_cell(matrix.cell(release, device), member_of, backend)


def _canitorch(session: nox.Session, *arguments: str) -> None:
    command = ["canitorch", *arguments, *session.posargs]
    session.log(shlex.join(command))  # as one would type it
    session.run(sys.executable, "-m", *command, log=False)


def _report(session: nox.Session) -> None:
    """Render the site from the stored results."""
    _canitorch(session, "report")


def _names_other_cells(session: nox.Session) -> bool:
    return any(each.startswith(("--device", "--python")) for each in session.posargs)


def _register_default(has_cuda: bool) -> None:
    def table(session: nox.Session) -> None:
        """Measure the quick profile, run CUDA's host code on it, and render the site."""
        quick = ["run", "--force", "--torch=quick"]
        if not has_cuda or _names_other_cells(session):
            return _canitorch(session, *quick)
        try:
            _canitorch(session, *quick, "--no-report")
        except CommandFailed:  # what it found is stored, and belongs in the site
            _canitorch(session, "report")
            raise
        return _canitorch(session, *quick, "--device=cuda", "--without-gpu")

    nox.session(python=False)(table)


def _register_profile(profile: str, backend: BackendName) -> None:
    def measure(session: nox.Session) -> None:
        _canitorch(session, "run", "--force", f"--torch={profile}", f"--backend={backend}")

    measure.__doc__ = f"Measure the {profile} profile on the {backend} backend."
    name = _PREFIXES[backend] + profile
    nox.session(name=name, python=False, default=False)(measure)


def _register_profile_without_gpu(profile: str, backend: BackendName) -> None:
    def measure(session: nox.Session) -> None:
        if _names_other_cells(session):
            session.skip("the options name other cells")
        selection = [f"--torch={profile}", "--device=cuda", "--without-gpu"]
        _canitorch(session, "run", "--force", *selection, f"--backend={backend}")

    measure.__doc__ = f"Run CUDA's host code on the {profile} profile, on the {backend} backend."
    name = f"{_PREFIXES[backend]}{profile}-without-gpu"
    nox.session(name=name, python=False, default=False)(measure)


def _register_cell(cell: Cell, profiles: list[str], backend: BackendName) -> None:
    def measure(session: nox.Session) -> None:
        # A tag selects cells that this machine lacks. Options may change what it has.
        if not session.posargs:
            settings = Settings(backend, confinement=Confinement("off"))  # nothing runs yet
            try:
                open_backend(settings, Cancellation()).offer(cell)
            except NotOffered as reason:
                session.skip(f"not-run: {reason}")
            except CanitorchError as error:
                session.error(str(error))
        selection = [f"--torch={cell.torch}", f"--device={cell.device}"]
        _canitorch(session, "run", "--force", *selection, f"--backend={backend}")

    measure.__doc__ = f"Measure torch {cell.torch} on {cell.device}, with Python {cell.python}."
    prefix = _PREFIXES[backend]
    tags = [cell.device, cell.torch, *profiles, *(f"{each}-{cell.device}" for each in profiles)]
    tags = [prefix + tag for tag in tags]
    nox.session(name=f"{prefix}{cell.key}", python=False, default=False, tags=tags)(measure)
