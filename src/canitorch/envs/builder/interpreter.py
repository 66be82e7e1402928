"""Installs CPython from conda-forge, which has the old versions that uv cannot download."""

import asyncio
import shutil
from pathlib import Path

import rattler

from . import BuildFailed


def install_interpreter(version: str, prefix: Path, downloads: Path) -> None:
    try:
        asyncio.run(_install(version, prefix, downloads))
    except Exception as error:  # rattler's errors share no base class
        raise BuildFailed(f"Python {version} from conda-forge: {error}") from error


async def _install(version: str, prefix: Path, downloads: Path) -> None:
    client = rattler.Client.default_client()
    records = await rattler.solve(
        ["conda-forge"],
        [f"python {version}.*"],
        # conda-forge also has PyPy and free-threaded builds, which torch's wheels do not fit.
        constraints=[f"python_abi {version}.* *_cp{version.replace('.', '')}{_abi_flag(version)}"],
        gateway=rattler.Gateway(cache_dir=downloads / "conda", client=client),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    packages = prefix / ".packages"
    await rattler.install(records, prefix, cache_dir=packages, client=client, show_progress=False)
    shutil.rmtree(packages)


def _abi_flag(version: str) -> str:
    return "m" if version in ("3.6", "3.7") else ""
