"""The tables of what goes with each release, as they are stored."""

import re
from platform import machine, system
from typing import Literal

from canitorch.store.census.model import CensusTable, TableEntry, Word
from canitorch.store.records import Build, Label, Text

Platform = Literal["linux-x86_64", "linux-aarch64", "windows-amd64", "macos-x86_64", "macos-arm64"]
PLATFORM_NAMES: dict[Platform, str] = {
    "linux-x86_64": "Linux",
    "windows-amd64": "Windows",
    "macos-arm64": "Mac with Apple silicon",
    "macos-x86_64": "Mac with Intel",
    "linux-aarch64": "Linux on Arm",
}
WINDOWS: Platform = "windows-amd64"
ARM: Platform = "linux-aarch64"
Wheels = dict[Platform, tuple[Label, ...]]  # the Pythons on each


class WheelsEntry(TableEntry):
    """What the index declares of torch itself, or of a companion's versions for that torch."""

    versions: dict[Build, Wheels]

    @property
    def weight(self) -> int:
        return sum(len(on) for wheels in self.versions.values() for on in wheels.values())


class BuildEntry(TableEntry):
    """What the default wheel for Linux x86-64 was compiled with."""

    cuda: Label | None = None
    cudnn: Label | None = None
    architectures: tuple[Label, ...] = ()  # sm_80 is machine code, and compute_80 is PTX
    cxx11_abi: bool
    cxx_standard: int

    @property
    def is_gap(self) -> bool:
        return bool(self.cuda) and not self.architectures

    @property
    def weight(self) -> int:
        return not self.is_gap


class Pairing(TableEntry):
    """What torch did beside one version of NumPy or of a companion, or compiling on one Python."""

    version: Label
    works: bool | None  # None: the set-up, and not the pair, stopped it
    message: Text = ""

    @property
    def is_gap(self) -> bool:
        return self.works is None

    @property
    def weight(self) -> int:
        return (None, False, True).index(self.works)


WHEELS = CensusTable("wheels", Word, WheelsEntry, taken="apart")
BUILDS = CensusTable("builds", Literal["build"], BuildEntry, taken="in default wheels", method=2)
HEADERS = CensusTable("headers", Word, TableEntry, taken="in default wheels")
SYMBOLS = CensusTable("symbols", Word, TableEntry, taken="in default wheels")
PAIRINGS = CensusTable("pairings", Word, Pairing, taken="apart")


SPELLINGS: dict[Platform, str] = {
    "linux-x86_64": r"linux(x8664|amd64|x64|64)?",
    "linux-aarch64": r"(linux)?aarch64|linuxarm(64)?",
    "windows-amd64": r"win(dows)?(amd64|x8664|x64|64)?",
    "macos-x86_64": r"(mac(osx?)?|darwin|osx)(x8664|intel|64)",
    "macos-arm64": r"(mac(osx?)?|darwin|osx)(arm(64)?|aarch64)|applesilicon",
}


def platform_named(written: str) -> Platform | None:
    plain = re.sub(r"[\W_]", "", written.lower())
    return next((name for name, pattern in SPELLINGS.items() if re.fullmatch(pattern, plain)), None)


def this_platform() -> Platform | None:
    return platform_named(system() + machine())
