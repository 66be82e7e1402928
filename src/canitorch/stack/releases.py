"""What goes with one release, and the command that installs it."""

import shlex
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from packaging.requirements import Requirement
from packaging.version import Version

from canitorch.census.architectures import (
    cuda_number,
    is_reported_to_run,
    kernels_for,
    oldest_driver,
)
from canitorch.census.model import BuildEntry, Platform
from canitorch.census.stack_tables import (
    COMPILE,
    MEASURED_PLATFORM,
    WITH_PKG_RESOURCES,
    StackTables,
)
from canitorch.envs.builder import PYTORCH_INDEX
from canitorch.matrix.ranges import DASH, describe, minor_of
from canitorch.results.document import Json

PIP_INSTALL = ("pip", "install")


@dataclass(frozen=True)
class Release:
    tables: StackTables
    torch: str

    @property
    def build(self) -> BuildEntry | None:
        return self.tables.build(self.torch)

    @property
    def cuda(self) -> int | None:
        """That of the default wheel for Linux x86-64."""
        return cuda_number(self.build.cuda) if self.build and self.build.cuda else None

    @property
    def flavours(self) -> tuple[int, ...]:
        """The CUDA versions that PyTorch's own index is reported to have."""
        listed = [each.flavours for each in self.tables.matrix.releases if each.torch == self.torch]
        return tuple(sorted({*(listed[0] if listed else ()), *filter(None, [self.cuda])}))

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

    def kernels_for(self, capability: str) -> str | None:
        return kernels_for(self.build.architectures, capability) if self.build else None

    def flavours_for(self, capability: str) -> list[int]:
        """Reported, but for the default wheel's own."""
        return [
            cuda
            for cuda in self.flavours
            if (
                self.kernels_for(capability)
                if cuda == self.cuda
                else is_reported_to_run(self.torch, cuda, capability)
            )
        ]

    def companion_requirements(self, name: str, version: str) -> list[str]:
        pins = self.tables.matrix.companion_pins(name, self.torch)
        return [f"{name}=={version}", *(p for p in pins if Requirement(p).name != name)]

    def requirements(
        self,
        python: str | None = None,
        platform: Platform | None = None,
        companions: Collection[str] | None = None,
    ) -> list[str]:
        """With the newest of each companion, and a limit on NumPy where it needs one."""
        wanted = [f"torch=={self.torch}"]
        for name in self.tables.matrix.companions if companions is None else companions:
            for version in self.companion(name, python, platform or MEASURED_PLATFORM)[-1:]:
                wanted += self.companion_requirements(name, version)
        if minor_of(self.torch) == "1.10":
            wanted.append(WITH_PKG_RESOURCES)
        return wanted + (["numpy<2"] if self.takes_numpy(2) is False else [])

    def document(self) -> Json:
        build, names = self.build, self.tables.matrix.companions
        tried = {name: self.tables.pairings(name, self.torch) for name in names}
        return {
            "torch": self.torch,
            "pythons": self.pythons(),
            "platforms": list(self.tables.wheels(self.torch)),
            "wheels": self.tables.wheels(self.torch),
            "cuda": build and build.cuda,
            "cudnn": build and build.cudnn,
            "architectures": list(build.architectures) if build else [],
            "reported_flavours": [f"cu{each}" for each in self.flavours if each != self.cuda],
            "numpy1": self.takes_numpy(1),
            "numpy2": self.takes_numpy(2),
            "companions": {name: self.companion(name) for name in names},
            "confirmed": {n: [v for v in self.companion(n) if v in tried[n]] for n in names},
            "compile": self.compiles_on(),
            "cxx_standard": build and build.cxx_standard,
            "cxx11_abi": build and build.cxx11_abi,
        }

    def facts(self) -> dict[str, str]:
        """For people, by heading. What is not known is left out."""
        build, every = self.build, python_range(self.pythons())
        platforms = (
            place + (f" (Python {python_range(on)})" if python_range(on) != every else "")
            for place, on in self.tables.wheels(self.torch).items()
        )
        facts = {"Python": every, "Platforms": ", ".join(platforms), "NumPy": self._numpy()}
        facts |= {name: self._companion_in_words(name) for name in self.tables.matrix.companions}
        if build and build.cuda:
            facts["CUDA"] = build.cuda + (f", cuDNN {build.cudnn}" if build.cudnn else "")
            facts["Driver"] = f"{oldest_driver(cuda_number(build.cuda))} or later (reported)"
            facts["GPU code"] = " ".join(build.architectures)
        others = ", ".join(f"cu{each}" for each in self.flavours if each != self.cuda)
        facts["Other builds"] = others and f"{others} (reported)"
        facts["torch.compile"] = "; ".join(
            f"{words} Python {', '.join(on)}"
            for words, works in (("ran on", True), ("refuses", False))
            if (on := [python for python, each in self.compiles_on().items() if each is works])
        )
        if build:
            abi = "C++11" if build.cxx11_abi else "pre-C++11"
            facts["C++"] = f"C++{build.cxx_standard}, {abi} ABI"
        return {heading: text for heading, text in facts.items() if text}

    def _numpy(self) -> str:
        takes = {major: self.takes_numpy(major) for major in (1, 2)}
        working = " and ".join(str(major) for major, works in takes.items() if works)
        return working + "".join(f", not {major}" for major, w in takes.items() if w is False)

    def _companion_in_words(self, name: str) -> str:
        tried = self.tables.pairings(name, self.torch)
        remarks = {True: "", False: " (declared, but fails)", None: " (declared, not run)"}
        versions = self.tables.versions(name, self.torch)
        return ", ".join(v + remarks[tried[v].works if v in tried else None] for v in versions)


def releases_of(tables: StackTables) -> list[Release]:
    return [Release(tables, torch) for torch in tables.releases]


def ranges(releases: Sequence[Release]) -> str:
    known = releases[0].tables.known if releases else ()
    return describe([each.torch for each in releases], known)


def nearest(releases: Sequence[Release], torch: str | None) -> list[Release]:
    """One at most: the last patch of the first minor after `torch`, or else their newest."""
    later = [each for each in releases if torch and Version(each.torch) > Version(torch)]
    next_minor = [each for each in later if minor_of(each.torch) == minor_of(later[0].torch)]
    return [*(next_minor or releases)[-1:]]


def python_range(pythons: Sequence[str]) -> str:
    minors = [Version(each).minor for each in pythons]
    is_run = len(minors) > 1 and minors == list(range(minors[0], minors[-1] + 1))
    return f"{pythons[0]}{DASH}{pythons[-1]}" if is_run else ", ".join(pythons)


def install_command(
    arguments: Sequence[str], flavour: str | None = None, installer: Sequence[str] = PIP_INSTALL
) -> str:
    """In double quotes, a limit such as numpy<2 survives every shell, Windows' too."""
    index = ["--index-url", f"{PYTORCH_INDEX}/{flavour}"] if flavour else []
    words = [f'"{each}"' if {"<", ">"} & set(each) else each for each in [*arguments, *index]]
    return " ".join([shlex.join(installer), *words])
