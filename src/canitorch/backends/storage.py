"""The places where backends keep what they built, as `cache` sees them."""

from typing import Protocol

from canitorch.backends.local import platform_problem
from canitorch.backends.protocol import BackendName
from canitorch.envs.cache import Cache, Entry
from canitorch.envs.settings import cache_budget, cache_folder
from canitorch.errors import CouldNotRun
from canitorch.processes import Cancellation


class Storage(Protocol):
    def entries(self) -> list[Entry]: ...

    def size(self) -> int: ...

    def prune(self, budget: float) -> list[Entry]: ...


def open_storages(only: BackendName | None) -> dict[BackendName, Storage]:
    """Without an engine there are no images, which is an error only if they were asked for."""
    storages: dict[BackendName, Storage] = {}
    if only != "docker" and not platform_problem():
        storages["local"] = Cache(cache_folder(), cache_budget(), Cancellation())
    if only != "local":
        from canitorch.backends.docker.engine import connect
        from canitorch.backends.docker.inventory import Inventory

        try:
            storages["docker"] = Inventory(connect())
        except CouldNotRun:
            if only:
                raise
    return storages
