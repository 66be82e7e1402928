"""The backend that the settings name."""

from canitorch.backends.existing import ExistingBackend
from canitorch.backends.local import LocalBackend
from canitorch.backends.protocol import Backend, Settings
from canitorch.processes import Cancellation


def open_backend(settings: Settings, cancellation: Cancellation) -> Backend:
    if settings.backend == "docker":
        from canitorch.backends.docker.backend import DockerBackend  # its SDK is slow to import

        return DockerBackend(settings, cancellation)
    return (ExistingBackend if settings.python else LocalBackend)(settings, cancellation)
