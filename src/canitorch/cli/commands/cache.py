from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Annotated, Literal

from typer import Argument, Option

from canitorch.cells.backends.choice import Storage, open_storages
from canitorch.cells.backends.protocol import BackendName
from canitorch.cells.envs.cache import Cache, CacheEntry, cache_budget
from canitorch.cli.options import AsJson, Budget
from canitorch.cli.output import say, say_json
from canitorch.core.project import cache_folder
from canitorch.core.text import gigabytes


def command(
    action: Annotated[
        Literal["list", "prune", "clear"],
        Argument(help="prune keeps to the budget; clear removes all that is not in use."),
    ] = "list",
    budget: Budget = None,
    backend: Annotated[
        Literal["local", "docker"] | None,
        Option(help="Only environments, or only images. The default is both."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List, prune or clear the cached environments and our Docker images."""
    limit = cache_budget(budget)
    storages = open_storages(backend)
    target = {"list": None, "prune": limit, "clear": 0}[action]
    removed = {
        name: [] if target is None else storage.prune(target) for name, storage in storages.items()
    }
    print_storages(storages, removed, limit, as_json)


def print_storages(
    storages: Mapping[BackendName, Storage],
    removed: Mapping[BackendName, Sequence[CacheEntry]],
    budget: float,
    as_json: bool,
) -> None:
    if as_json:
        listing: dict[str, object] = {
            name: {
                "size": storage.size(),
                "entries": [vars(entry) for entry in storage.entries()],
                "removed": [entry.name for entry in removed[name]],
            }
            for name, storage in storages.items()
        }
        say_json({"folder": str(cache_folder()), "budget": int(budget), **listing})
        return
    for name, storage in storages.items():
        for entry in removed[name]:
            say(f"Removed {entry.name}")
        for entry in storage.entries():
            say(f"{gigabytes(entry.size):>8}  {_state(entry):<16}  {entry.name}")
        if shared := isinstance(storage, Cache) and storage.shared():
            say(f"{gigabytes(shared):>8}  {'':<16}  files that several of these share")
        place = f"Environments in {cache_folder()}" if name == "local" else "Docker images"
        say(f"{place}: {gigabytes(storage.size())} of {gigabytes(budget)}.", "strong")


def _state(entry: CacheEntry) -> str:
    if not entry.built:
        return "being built" if entry.in_use else "half-built"
    return "in use" if entry.in_use else f"{datetime.fromtimestamp(entry.last_used):%Y-%m-%d %H:%M}"
