"""Installs the programs that check GitHub workflows and are not on PyPI."""

import asyncio
from pathlib import Path

from canitorch.errors import CouldNotRun

# actionlint hands each `run:` script to shellcheck.
CONDA_PACKAGES = ("actionlint 1.7.*", "shellcheck")
ZIZMOR = "zizmor==1.32.0"


def install_actionlint(prefix: Path) -> Path:
    """Returns the folder of its programs."""
    programs = prefix / "bin"
    if not all((programs / each.split()[0]).exists() for each in CONDA_PACKAGES):
        try:
            asyncio.run(_install(prefix))
        except Exception as error:  # rattler's errors share no base class
            raise CouldNotRun(f"actionlint from conda-forge: {error}") from error
    return programs


async def _install(prefix: Path) -> None:
    import rattler  # installed on Linux only

    client = rattler.Client.default_client()
    records = await rattler.solve(
        ["conda-forge"],
        CONDA_PACKAGES,
        gateway=rattler.Gateway(cache_dir=prefix / ".index", client=client),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    packages = prefix / ".packages"
    await rattler.install(records, prefix, cache_dir=packages, client=client, show_progress=False)
