"""What the package index declares of a release: its wheels, and its companions' versions."""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from packaging.requirements import Requirement
from packaging.tags import Tag
from packaging.utils import parse_wheel_filename
from packaging.version import Version

from canitorch.cells.envs.builder.extras import empty_torch_wheel
from canitorch.cells.envs.package_index import CHECK_SETTINGS, PLATFORM, resolve
from canitorch.core.errors import CouldNotRun
from canitorch.core.matrix.model import Cell, Matrix
from canitorch.core.project import cache_folder
from canitorch.core.scratch import scratch_folder
from canitorch.subjects.installs.model import Platform, Wheels, WheelsEntry
from canitorch.subjects.installs.reading import MEASURED_PLATFORM, TRITON

OLDEST_PYTHON = 6  # that uv can ask about
LAST_PATCH = 99  # a release may exclude a Python's first patches
PLATFORMS: dict[Platform, str] = {
    "linux-x86_64": r"(many)?linux.*x86_64",
    "linux-aarch64": r"(many)?linux.*aarch64",
    "windows-amd64": r"win_amd64",
    "macos-x86_64": r"macosx.*(x86_64|universal2)",
    "macos-arm64": r"macosx.*(arm64|universal2)",
}


def declared_wheels(matrix: Matrix, cell: Cell) -> dict[str, WheelsEntry]:
    cache = cache_folder() / "downloads/uv"
    tags = _tags(f"torch=={cell.torch}", cell.python, cache)
    if not tags:
        raise CouldNotRun(f"the package index lists no wheel of torch {cell.torch}", CHECK_SETTINGS)
    minors = {
        int(found[1]) for tag in tags if (found := re.fullmatch(r"cp3(\d+)", tag.interpreter))
    }
    every: Wheels = dict.fromkeys(PLATFORMS, tuple(f"3.{each}" for each in sorted(minors)))
    own = _served(tags, every)
    entries = {"torch": WheelsEntry(versions={cell.torch: own})}
    for name in matrix.companions:
        found_versions = _companion_versions(name, matrix, cell, cache)
        versions = {
            v: _served(_tags(f"{name}=={v}", cell.python, cache), own) for v in found_versions
        }
        entries |= {name: WheelsEntry(versions=versions)} if versions else {}
    if triton := _triton(cell, cache):
        on_linux = {MEASURED_PLATFORM: own[MEASURED_PLATFORM]}
        entries[TRITON] = WheelsEntry(versions={triton: on_linux})
    return entries


def _triton(cell: Cell, cache: Path) -> str | None:
    answer = resolve(
        [f"torch=={cell.torch}"], cell.python, [f"--python-platform={PLATFORM}"], cache
    )
    return found[1] if (found := re.search(r"^triton==(\S+)", answer, re.MULTILINE)) else None


def _tags(requirement: str, python: str, cache: Path) -> set[Tag]:
    """uv lists the wheels for a Python and all later ones, if the release admits that Python."""
    options = ["--universal", "--no-deps", "--format=pylock.toml"]
    for minor in range(OLDEST_PYTHON, Version(python).minor + 1):
        if lock := resolve([requirement], f"3.{minor}.{LAST_PATCH}", options, cache):
            wheels = tomllib.loads(lock)["packages"][0].get("wheels", ())
            places = (each.get("name") or each.get("url") or each["path"] for each in wheels)
            names = (unquote(each.rpartition("/")[2].partition("#")[0]) for each in places)
            return {tag for name in names for tag in parse_wheel_filename(name)[3]}
    return set()


def _served(tags: set[Tag], wanted: Wheels) -> Wheels:
    found = {
        platform: tuple(p for p in pythons if any(_serves(tag, platform, p) for tag in tags))
        for platform, pythons in wanted.items()
    }
    return {platform: pythons for platform, pythons in found.items() if pythons}


def _serves(tag: Tag, platform: Platform, python: str) -> bool:
    if tag.abi.endswith("t") or not re.fullmatch(f"any|{PLATFORMS[platform]}", tag.platform):
        return False  # a free-threaded Python is another interpreter
    if tag.abi == "abi3":
        return int(tag.interpreter[3:]) <= Version(python).minor
    return tag.interpreter in ("py3", "cp" + python.replace(".", ""))


def _companion_versions(name: str, matrix: Matrix, cell: Cell, cache: Path) -> Iterator[str]:
    """Those within the matrix's pins that admit this torch. Each is ruled out of the next try."""
    pins = [p for p in matrix.companion_pins(name, cell.torch) if Requirement(p).name == name]
    with scratch_folder() as folder:
        torch = f"torch @ {empty_torch_wheel(folder, cell.torch).as_uri()}"
        options = [f"--python-platform={PLATFORM}"]
        while pins and (answer := resolve([torch, *pins], cell.python, options, cache)):
            (version,) = re.findall(rf"^{re.escape(name)}==(\S+)", answer, re.MULTILINE)
            pins.append(f"{name}!={version}")
            yield version
