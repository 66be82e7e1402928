"""The versions, Python and platform that a paste gives away."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from canitorch.census.model import Platform
from canitorch.census.stack_tables import MEASURED_PLATFORM, StackTables
from canitorch.common.grouping import grouped
from canitorch.matrix.spelling import official_release
from canitorch.stack.gpu_names import capability_in
from canitorch.stack.releases import Release, install_command, python_range, releases_of
from canitorch.why.matching import plain

PUBLIC = r"\d{1,2}\.\d{1,2}(?:\.\d{1,2})?(?:\.post\d)?"
# The interpreter's own paths come first: prose may name a Python that somebody else used.
PYTHONS = (
    r"/python3\.(\d{1,2})/|[\\/]Python3(\d{1,2})[\\/]|cpython-3(\d{1,2})",
    r"\(you have 3\.(\d{1,2})|tag \(e\.g\., `?cp3(\d{1,2})|using CPython 3\.(\d{1,2})",
    r"\bpython(?: version)?[ :=]{1,3}3\.(\d{1,2})(?![\d+])",
)
WINDOWS: Platform = "windows-amd64"
ON_WINDOWS = r"\b[a-z]:\\\w|\\site-packages|win_amd64"
GPU = (
    r"(?:NVIDIA |GeForce |Tesla |Quadro |GTX ?|RTX ?){1,4}(?:PRO )?[A-Z]{0,5} ?\d{1,4}\w*"
    r"(?: Ti| Ada)?"
)
LOCAL = r"torch\W{1,12}{torch}\+(cpu|cu\d+)"
FACTS = ("torch", "local", "platform", "python", "card", "gpu")  # the attributes of a Context
DOCTOR = "canitorch doctor"


@dataclass(frozen=True)
class Fix:
    what: str  # a sentence
    command: str | None = None  # or the lines to write


@dataclass(frozen=True)
class Advice:
    kind: str
    summary: str
    fixes: Sequence[Fix]


def version_of(package: str, slot: str) -> str:
    """The pattern of a package's version, as in `torch==2.1.0+cu118` or `torch (2.1.0)`."""
    return rf"(?<![\w.-]){package}(?: version)?[ =:(`'\"-]{{1,6}}v?(?P<{slot}>{PUBLIC})(?![.\d]\d)"


@cache
def _releases(tables: StackTables) -> dict[str, Release]:
    return {each.torch: each for each in releases_of(tables)}


@cache
def _by_version(tables: StackTables, package: str) -> dict[str, list[Release]]:
    return grouped((v, each) for each in releases_of(tables) for v in each.companion(package))


_requirements = cache(Release.requirements)


class Context:
    def __init__(self, tables: StackTables, text: str, torch: str | None) -> None:
        self.tables = tables
        self.text = plain(text)
        self.torch = torch

    @classmethod
    def of_facts(cls, tables: StackTables, facts: Mapping[str, str]) -> "Context":
        """That of a paste which gives away these FACTS, and nothing else."""
        context = cls(tables, "", None)
        for name in FACTS:
            setattr(context, name, facts.get(name))
        return context

    def search(self, pattern: str) -> re.Match[str] | None:
        return re.search(pattern, self.text, re.IGNORECASE)

    @cached_property
    def releases(self) -> list[Release]:
        return list(_releases(self.tables).values())

    def versions(self, companion: str) -> dict[str, list[Release]]:
        """Each with the releases that it is for."""
        return _by_version(self.tables, companion)

    @property
    def any_torch(self) -> list[str]:
        return ["", *_releases(self.tables)]

    @property
    def any_python(self) -> list[str]:
        return ["", *dict.fromkeys(python for each in self.releases for python in each.pythons())]

    @cached_property
    def release(self) -> Release | None:
        """The user's."""
        return self.release_of(self.torch or "")

    def release_of(self, build: str) -> Release | None:
        torch = official_release(build) or official_release(f"{build}.0")
        return _releases(self.tables).get(torch or "")

    @cached_property
    def local(self) -> str | None:
        """What follows the + in the version of the user's torch."""
        found = self.search(LOCAL.replace("{torch}", self.torch)) if self.torch else None
        return found[1] if found else None

    @property
    def flavour(self) -> str | None:
        """That of the user's torch, unless it is the default wheel's."""
        is_default = not self.release or self.local == f"cu{self.release.cuda}"
        return self.local if self.release and (not is_default or self.platform) else None

    @cached_property
    def python(self) -> str | None:
        found = next(filter(None, map(self.search, PYTHONS)), None)
        return found and f"3.{found[found.lastindex or 1]}"

    @cached_property
    def platform(self) -> Platform | None:
        """Only Windows is plain to see."""
        return WINDOWS if self.search(ON_WINDOWS) else None

    @cached_property
    def gpu(self) -> str | None:
        return found[0] if (found := self.search(GPU)) else None

    @cached_property
    def card(self) -> str | None:
        """The compute capability of that GPU."""
        return self.gpu and capability_in(self.gpu)

    def for_python(self, releases: Sequence[Release]) -> list[Release]:
        """Those that the user can install, or else all."""
        usable = [each for each in releases if self.python in each.pythons(self.platform)]
        return usable or list(releases)

    def install(
        self,
        what: str,
        release: Release,
        flavour: str | None = None,
        options: Sequence[str] = (),
        companions: Collection[str] | None = None,
    ) -> Fix:
        pythons = release.pythons(self.platform or MEASURED_PLATFORM)
        python = self.python if self.python in pythons else None
        wanted = _requirements(
            release, python, self.platform, None if companions is None else tuple(companions)
        )
        needs = f" (it needs Python {python_range(pythons)})" if pythons and not python else ""
        return Fix(f"{what}{needs}:", install_command([*options, *wanted], flavour))
