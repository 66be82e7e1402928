"""What matrix.yaml declares, and the cells that it expands to."""

import ast
import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Final, Literal, NamedTuple

from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import Version
from pydantic import AfterValidator, Field

from canitorch.core.release_spelling import official_release
from canitorch.core.releases import DASH, ReleaseSet
from canitorch.core.validation import Strict

Device = Literal["cpu", "cuda"]
DEVICES: tuple[Device, ...] = ("cpu", "cuda")
# A CUDA build's host code, run with no GPU. Stored apart, it cannot pass for a GPU's result.
WITHOUT_GPU: Final = "cuda-without-gpu"
Target = Literal["cpu", "cuda", "cuda-without-gpu"]
NIGHTLY = "nightly"
MATRIX_FORMAT = 1


def _release_name(text: str) -> str:
    if re.fullmatch(r"\d+\.\d+", text):
        raise ValueError(f"a release has three numbers. Did you mean '{text}.0'?")
    if not re.fullmatch(r"\d+\.\d+\.\d+", text) or str(Version(text)) != text:
        raise ValueError(f"'{text}' is no release. Write it like 2.1.0.")
    return text


def python_minor(text: str) -> str:
    if not re.fullmatch(r"3\.([6-9]|[1-9]\d)", text):
        raise ValueError(f"'{text}' is no minor version of Python from 3.6 on. Write it like 3.10.")
    return text


def _requirement(text: str) -> str:
    try:
        requirement = Requirement(text)
    except InvalidRequirement:
        raise ValueError(
            f"'{text}' is no requirement. Write it like numpy<2, and quote one that has a comma."
        ) from None
    if requirement.url:
        raise ValueError("pins are stored with results, so name a version and not an address.")
    if canonicalize_name(requirement.name) == "torch":
        raise ValueError("torch comes from the release's own line. Remove this pin.")
    return text


def _specifier(text: str) -> str:
    try:
        SpecifierSet(text)
    except InvalidSpecifier:
        raise ValueError(f"'{text}' is no version range. Write it like \">=1.2,<2\".") from None
    return text


PinText = Annotated[str, AfterValidator(_requirement)]


class ReleaseSettings(Strict):
    python: Annotated[str, AfterValidator(python_minor)]
    pins: str
    cuda: int | None = None
    flavours: tuple[int, ...] = ()


class ReleaseEntry(ReleaseSettings):
    torch: Annotated[str, AfterValidator(_release_name)]
    source: Literal["pytorch"] | None = None  # set where no other source has the release


class Companion(Strict):
    torch: Annotated[str, AfterValidator(_specifier)]
    pins: tuple[PinText, ...] = ()
    call: str | None = None  # a line of Python that needs its compiled code


def _python_code(text: str) -> str:
    try:
        ast.parse(text)
    except SyntaxError as error:
        raise ValueError(f"line {error.lineno} of it is no Python: {error.msg}.") from None
    return text


def _package_name(text: str) -> str:
    if (name := canonicalize_name(text)) != text or not re.fullmatch(r"[a-z0-9-]+", text):
        raise ValueError(f"write a library's name as the index does, like {name}.")
    return text


class Library(Strict):
    use: Annotated[str, AfterValidator(_python_code)]  # fails unless the library works
    versions: Annotated[str, AfterValidator(_specifier)] = ""
    companions: tuple[str, ...] = ()  # that it needs
    beside: tuple[PinText, ...] = ()  # what those or its use need, and it does not declare
    with_triton: bool = False  # it imports the one that torch brings, which a slim cell lacks


PackageName = Annotated[str, AfterValidator(_package_name)]


class Packages(Strict):
    """Those that are never run."""

    read: tuple[PackageName, ...] = ()
    without_members: tuple[str, ...] = ()  # modules
    declared: tuple[PackageName, ...] = ()

    def __or__(self, other: "Packages") -> "Packages":
        return Packages(**{key: tuple(sorted({*own, *vars(other)[key]})) for key, own in self})


def device_of(target: Target) -> Device:
    return "cuda" if target == WITHOUT_GPU else target


class CellKey(NamedTuple):
    """Names a cell. As text, in files and JSON, it reads like 1.3.1-cpu."""

    torch: str
    device: Target

    def __str__(self) -> str:
        return f"{self.torch}-{self.device}"


@dataclass(frozen=True)
class Cell:
    torch: str
    device: Device
    python: str
    pins: tuple[str, ...]
    needs_pytorch_index: bool = False
    default_cuda: int | None = None
    flavours: tuple[int, ...] = ()
    extras: tuple[str, ...] = ()  # laid over the environment, which stays as it is
    without_gpu: bool = False
    searched: str | None = None  # the version of the extra through which a search goes

    @property
    def place(self) -> str:
        """On the axis along which cells are compared."""
        return self.searched or self.torch

    @property
    def key(self) -> CellKey:
        return CellKey(self.torch, WITHOUT_GPU if self.without_gpu else self.device)

    @property
    def needs_gpu(self) -> bool:
        return self.device == "cuda" and not self.without_gpu

    @property
    def packages(self) -> tuple[str, ...]:
        """All that is asked for beside torch."""
        return tuple(sorted({*self.pins, *self.extras}))


@cache
def _in_order(releases: frozenset[str]) -> tuple[str, ...]:
    return tuple(sorted(releases, key=Version))


class Matrix(Strict):
    format: int = MATRIX_FORMAT
    devices: Annotated[tuple[Device, ...], Field(min_length=1)] = DEVICES
    profiles: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    pins: dict[str, tuple[PinText, ...]]
    companions: dict[str, tuple[Companion, ...]] = Field(default_factory=dict)
    libraries: dict[PackageName, Library] = Field(default_factory=dict)
    packages: Packages = Packages()
    nightly: ReleaseSettings | None = None
    releases: Annotated[tuple[ReleaseEntry, ...], Field(min_length=1)]
    _elsewhere: tuple[str, ...] = ()

    @property
    def other_packages(self) -> list[str]:
        """All that the census knows beside torch and its companions."""
        return [*self.libraries, *self.packages.read, *self.packages.declared]

    @property
    def names(self) -> ReleaseSet:
        """Every release, oldest first."""
        return self.known.of(release.torch for release in self.releases)

    @property
    def known(self) -> ReleaseSet:
        """With the shipped matrix's releases. No range or pin may pass over one of them unrun."""
        own = (release.torch for release in self.releases)
        return ReleaseSet(_in_order(frozenset({*own, *self._elsewhere})))

    def cell(self, torch: str, device: Device) -> Cell:
        if torch == NIGHTLY and self.nightly:
            settings, only_pytorch = self.nightly, True
        else:
            settings = release = next(each for each in self.releases if each.torch == torch)
            only_pytorch = release.source == "pytorch"
        pins = tuple(sorted(self.pins[settings.pins]))
        return Cell(
            torch, device, settings.python, pins, only_pytorch, settings.cuda, settings.flavours
        )

    def builds_of(self, releases: Collection[str]) -> str:
        """The default wheels' toolkits. What ran without a GPU is a build's, not a release's."""
        cudas = sorted(
            {each.cuda for each in self.releases if each.cuda and each.torch in releases}
        )
        ends = dict.fromkeys(str(each / 10) for each in [*cudas[:1], *cudas[-1:]])
        return f"built for CUDA {DASH.join(ends)}" if ends else "build not known"

    def with_builds(self, releases: Collection[str]) -> str:
        return f"{self.known.of(releases)} ({self.builds_of(releases)})"

    def companion_pins(self, name: str, torch: str) -> list[str]:
        return [pin for each in self._companion_entries(name, torch) for pin in each.pins]

    def companion_test(self, name: str, torch: str) -> str:
        """Python that fails unless the companion works beside torch."""
        calls = [each.call for each in self._companion_entries(name, torch) if each.call]
        return "\n".join([f"import torch, {name.replace('-', '_')}", *calls])

    def _companion_entries(self, name: str, torch: str) -> list[Companion]:
        return [each for each in self.companions.get(name, ()) if torch in SpecifierSet(each.torch)]

    def release_of(self, build: str) -> str:
        """The release that a build's version string stands for, or else that whole string."""
        release = official_release(build)
        return release if release and release in self.names else build
