"""The cells of `bisect --over`: one release of torch, with each version of another package."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import InvalidVersion, Version

from canitorch.cells.envs.builder.extras import GRACE
from canitorch.cells.envs.package_index import listed_versions
from canitorch.core.errors import BadInput
from canitorch.core.matrix.model import Cell
from canitorch.source.requirements.model import parse_requirement
from canitorch.subjects.libraries.model import as_of


def cells_over(
    package: str, chosen: Sequence[Cell], start: str | None, end: str | None
) -> list[Cell]:
    """Each version has the dependencies of its own date, unless --as-of gives another."""
    if len(chosen) != 1:
        raise BadInput("--over searches on one release of torch", "Name it, like --torch 2.0.1.")
    (cell,), wanted = chosen, parse_requirement(package, "--over", "Name a package, like timm.")
    name = canonicalize_name(wanted.name)
    if name == "torch" or wanted.url:
        raise BadInput("--over takes a package of the index, other than torch", "Leave it out.")
    for option, operator, version in (("--from", ">=", start), ("--to", "<=", end)):
        wanted.specifier &= f"{operator}{_version(option, version)}" if version else ""
    listed = listed_versions(f"{name}{wanted.specifier}", [cell.python])
    days = {version: each.day for version, each in listed.items()}
    if len(days) < 2:
        raise BadInput(
            f"fewer than two versions of {wanted} have a wheel for Python {cell.python}",
            "Check the name, widen --from and --to, or give another --python-version.",
        )
    options = [each for each in cell.extras if each.startswith("-")]
    others = [
        e
        for e in cell.extras
        if e not in options and canonicalize_name(Requirement(e).name) != name
    ]
    extras = ",".join(sorted(wanted.extras))

    def with_version(version: str) -> Cell:
        day = days[version] and date.fromisoformat(as_of(days[version], cell.python)) + GRACE
        dated = options or ([f"--as-of={day}"] if day else [])
        pin = f"{name}[{extras}]=={version}" if extras else f"{name}=={version}"
        return replace(cell, extras=tuple(sorted([*others, *dated, pin])), searched=version)

    return list(map(with_version, sorted(days, key=Version)))


def _version(option: str, text: str) -> Version:
    try:
        return Version(text)
    except InvalidVersion:
        raise BadInput(f"{option}: '{text}' is no version", "Write it like 4.30.2.") from None
