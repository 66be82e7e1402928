"""Builds a virtual environment that holds one torch release."""

import os
import platform
import shutil
import subprocess
import sys
from collections.abc import Sequence
from importlib.metadata import Distribution
from pathlib import Path

from packaging.version import Version

from . import BuildFailed
from .elf import clear_executable_stack
from .installer import uv_install
from .progress import showing_uv_progress
from .pytorch_index import check_torch, forget_addresses
from .slim import slim_down, torch_libraries
from .wheels import install_companions, install_torch, torch_requirements

# Bytecode records its source's time. With one time for all, environments can share a source file.
SOURCE_TIME = 1_577_836_800
FIRST_GLIBC_WITHOUT_EXECUTABLE_STACK = Version("2.41")

# Proves that torch loads, and leaves bytecode for what every cell imports. Compiling all of torch
# would take several times as long.
FIRST_RUN = "import pytest, torch; torch.optim.SGD([torch.zeros(1, requires_grad=True)], 1).step()"


def build_environment(
    *,
    prefix: Path,
    interpreter: Path,
    release: str,
    flavour: str,
    slim: bool,
    pins: Sequence[str],
    downloads: Path,
) -> None:
    _run([interpreter / "bin/python", "-m", "venv", "--without-pip", prefix], "venv")
    python = prefix / "bin/python"
    (site_packages,) = prefix.glob("lib/python*/site-packages")
    python_version = site_packages.parent.name.removeprefix("python")

    # torch's files are edited below, so they must not be linked from a cache that others use.
    # A private cache also keeps no second copy, and cannot confuse the old CPU and CUDA wheels,
    # whose names are the same.
    private = prefix / ".downloads"
    install_torch(python, python_version, release, flavour, private)
    if flavour:
        check_torch(site_packages, release, flavour)
    (torch,) = Distribution.discover(name="torch", path=[str(site_packages)])
    cache = downloads / "uv" if slim else private
    built_for_it = install_companions(python, pins, Version(torch.version), flavour, cache)
    pins = [each for each in pins if each not in built_for_it]
    with showing_uv_progress("what goes with torch", cache):
        uv_install(python, [*torch_requirements(site_packages, slim), *pins], cache)
    forget_addresses(site_packages)
    shutil.rmtree(private)

    print("preparing torch", file=sys.stderr, flush=True)
    if slim:
        slim_down(site_packages)
    if slim or Version(platform.libc_ver()[1] or "0") >= FIRST_GLIBC_WITHOUT_EXECUTABLE_STACK:
        for library in torch_libraries(site_packages):
            clear_executable_stack(library)
    for source in site_packages.rglob("*.py"):
        if source.lstat().st_nlink == 1:
            os.utime(source, (SOURCE_TIME, SOURCE_TIME))
    _run([python, "-c", FIRST_RUN], "the first import of torch")


def _run(command: Sequence[str | Path], step: str) -> None:
    variables = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    variables |= {"CUDA_VISIBLE_DEVICES": "", "LC_ALL": "C.UTF-8"}
    finished = subprocess.run(
        command, env=variables, cwd="/", capture_output=True, text=True, errors="replace"
    )
    if finished.returncode:
        last_line = finished.stderr.strip().rpartition("\n")[2]
        raise BuildFailed(f"{step} failed: {last_line or f'exit status {finished.returncode}'}")
