"""Installs packages from conda-forge, without conda."""

import asyncio
import shutil
from collections.abc import Sequence
from pathlib import Path

from . import BuildFailed


def install_from_conda_forge(
    packages: Sequence[str], constraints: Sequence[str], prefix: Path, index_cache: Path
) -> None:
    try:
        asyncio.run(_install(packages, constraints, prefix, index_cache))
    except Exception as error:  # rattler's errors share no base class
        raise BuildFailed(f"{packages[0]} from conda-forge: {error}") from error


async def _install(
    packages: Sequence[str], constraints: Sequence[str], prefix: Path, index_cache: Path
) -> None:
    import rattler  # installed on Linux only

    client = rattler.Client.default_client()
    records = await rattler.solve(
        ["conda-forge"],
        packages,
        constraints=constraints,
        gateway=rattler.Gateway(cache_dir=index_cache, client=client),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    unpacked = prefix / ".packages"
    await rattler.install(records, prefix, cache_dir=unpacked, client=client, show_progress=False)
    shutil.rmtree(unpacked)
