from typing import Annotated, Literal

from typer import Argument, Option

from canitorch.cli.options import AsJson, Budget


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
    from canitorch.backends.storage import open_storages
    from canitorch.cli.cache_listing import print_storages
    from canitorch.envs.settings import cache_budget

    limit = cache_budget(budget)
    storages = open_storages(backend)
    target = {"list": None, "prune": limit, "clear": 0}[action]
    removed = {
        name: [] if target is None else storage.prune(target) for name, storage in storages.items()
    }
    print_storages(storages, removed, limit, as_json)
