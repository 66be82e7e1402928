"""What goes with one release."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from packaging.requirements import Requirement
from packaging.version import Version

from canitorch.core.grouping import grouped
from canitorch.core.releases import ReleaseSet, minor_of
from canitorch.subjects.installs.architectures import (
    cuda_number,
    kernels_for,
)
from canitorch.subjects.installs.model import BuildEntry, Platform
from canitorch.subjects.installs.reading import (
    COMPILE,
    TRITON,
    WITH_PKG_RESOURCES,
    InstallCensus,
)

_version = cache(Version)


@dataclass(frozen=True)
class Stack:
    tables: InstallCensus
    torch: str

    @cached_property
    def build(self) -> BuildEntry | None:
        return self.tables.build(self.torch)

    @cached_property
    def cuda(self) -> int | None:
        """That of the default wheel for Linux x86-64."""
        return cuda_number(self.build.cuda) if self.build and self.build.cuda else None

    @cached_property
    def flavours(self) -> tuple[int, ...]:
        """The CUDA versions that PyTorch's own index is reported to have."""
        listed = [each.flavours for each in self.tables.matrix.releases if each.torch == self.torch]
        return tuple(sorted({*(listed[0] if listed else ()), *filter(None, [self.cuda])}))

    @property
    def triton(self) -> str | None:
        """The version that the default wheel for Linux x86-64 brings."""
        return next(iter(self.tables.versions(TRITON, self.torch)), None)

    def pythons(self, platform: Platform | None = None) -> list[str]:
        return self.tables.pythons(self.torch, platform)

    def takes_numpy(self, major: int) -> bool | None:
        return self.tables.takes_numpy(major, self.torch)

    def compiles_on(self) -> dict[str, bool]:
        """By the Pythons that were tried."""
        return {v: bool(e.works) for v, e in self.tables.pairings(COMPILE, self.torch).items()}

    def companion(
        self, name: str, python: str | None = None, platform: Platform | None = None
    ) -> list[str]:
        """The versions that are declared for it and were not seen to fail, oldest first."""
        usable = self.tables.usable_versions(name, self.torch)
        return [
            version
            for version, wheels in self.tables.versions(name, self.torch).items()
            if version in usable
            if any(
                platform in (None, on) and python in (None, *each) for on, each in wheels.items()
            )
        ]

    def beside_companion(self, name: str) -> list[str]:
        """What it needs on this release, and does not declare."""
        pins = self.tables.matrix.companion_pins(name, self.torch)
        return [each for each in pins if Requirement(each).name != name]

    @property
    def limits(self) -> list[str]:
        """What it needs of other packages, and does not declare."""
        wanted = [WITH_PKG_RESOURCES] if minor_of(self.torch) == "1.10" else []
        return wanted + (["numpy<2"] if self.takes_numpy(2) is False else [])

    def kernels_for(self, capability: str) -> str | None:
        return kernels_for(self.build.architectures, capability) if self.build else None


@cache
def stacks_of(tables: InstallCensus) -> list[Stack]:
    return [Stack(tables, torch) for torch in tables.releases]


def nearest(releases: Sequence[Stack], torch: str | None) -> list[Stack]:
    """The minors after `torch` in turn, each from its last patch. Then the others, newest first."""
    return [releases[at] for at in _nearest_first(tuple([e.torch for e in releases]), torch)]


@cache
def _nearest_first(releases: tuple[str, ...], torch: str | None) -> list[int]:
    later = [at for at, each in enumerate(releases) if torch and _version(each) > _version(torch)]
    by_minor = grouped((minor_of(releases[at]), at) for at in later).values()
    earlier = [at for at in range(len(releases)) if at not in later]
    return [at for group in (*by_minor, earlier) for at in reversed(group)]


def releases_in(stacks: Sequence[Stack]) -> ReleaseSet:
    return ReleaseSet((each.torch for each in stacks), stacks[0].tables.known if stacks else ())


@cache
def companion_versions(tables: InstallCensus, name: str) -> dict[str, list[Stack]]:
    """Each with the releases that it is for."""
    return grouped(
        (version, each) for each in stacks_of(tables) for version in each.companion(name)
    )
