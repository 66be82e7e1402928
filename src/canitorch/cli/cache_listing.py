"""What `cache` prints."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from canitorch.backends.protocol import BackendName
from canitorch.backends.storage import Storage
from canitorch.cli.output import say, say_json
from canitorch.envs.cache import Entry
from canitorch.envs.settings import cache_folder
from canitorch.text import gigabytes


def print_storages(
    storages: Mapping[BackendName, Storage],
    removed: Mapping[BackendName, Sequence[Entry]],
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
        place = f"Environments in {cache_folder()}" if name == "local" else "Docker images"
        say(f"{place}: {gigabytes(storage.size())} of {gigabytes(budget)}.", "bold")


def _state(entry: Entry) -> str:
    if not entry.built:
        return "being built" if entry.in_use else "half-built"
    return "in use" if entry.in_use else f"{datetime.fromtimestamp(entry.last_used):%Y-%m-%d %H:%M}"
