"""The user's set-up as far as it is known, and the command that installs a release there.

The site's installs.js is the twin of `UserSetup.builds`, `choose` and `settled`.
"""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from canitorch.answers.census import Census
from canitorch.answers.fixes.fix import Fix
from canitorch.answers.stack.facts import python_range
from canitorch.core.release_spelling import pinned_release
from canitorch.subjects.installs.architectures import cuda_version
from canitorch.subjects.installs.builds import CHANNELS, TorchBuild, builds_of, is_within
from canitorch.subjects.installs.gpu_names import AMD, APPLE, Card
from canitorch.subjects.installs.model import ARM, Platform
from canitorch.subjects.installs.reading import MEASURED_PLATFORM
from canitorch.subjects.installs.stacks import Stack, stacks_of

PYTORCH_INDEX = "https://download.pytorch.org/whl"
AGAIN = ("--force-reinstall",)
InstallerName = Literal["pip", "uv", "conda"]
NOTES = {
    "python": "it needs Python {pythons}",
    "local": "no {local} build of it is known",
    "cpu": "it has no CUDA",
    "linux": "on Windows this wheel has no CUDA",
    "lacking": "no {name} is known for this build",
    "companions": "if you use them, it goes with {companions}",
    "reported": "reported",
}


class Installer(NamedTuple):
    wheels: tuple[str, ...] = ("pip", "install")
    conda: tuple[str, ...] = ()  # where torch is to come from conda


INSTALLERS: dict[InstallerName, Installer] = {
    "pip": Installer(),
    "uv": Installer(("uv", "pip", "install")),
    "conda": Installer(("python", "-m", "pip", "install"), ("conda", "install")),
}


@dataclass(frozen=True, kw_only=True)
class Install(Fix):
    """A fix whose release, build and command are still to be chosen for the user's set-up."""

    what: str = ""
    releases: tuple[str, ...]  # that would do, the best first
    options: tuple[str, ...] = ()
    companions: tuple[str, ...] | None = None  # with None, it only says which go with it
    cudas: tuple[int, ...] | None = None  # if it must be a build for one of these
    given: Mapping[str, Any] = field(default_factory=dict)  # what the error adds to the set-up


def install_one_of(stacks: Sequence[Stack], **details: Any) -> Install:
    return Install(releases=tuple([each.torch for each in stacks]), **details)


@dataclass(frozen=True)
class UserSetup:
    """From options, a paste or an environment. What is not known is None."""

    census: Census
    torch: str | None = None
    local: str | None = None  # what follows the + in the version of their torch
    python: str | None = None
    platform: Platform | None = None
    card: Card | None = None
    driver: str | None = None
    installer: Installer = field(default_factory=Installer)
    other_cards: Sequence[Card] = ()

    @property
    def stacks(self) -> list[Stack]:
        return stacks_of(self.census.installs)

    @property
    def stack(self) -> Stack | None:
        """That of the user's torch."""
        return self.stack_of(self.torch or "")

    def stack_of(self, build: str) -> Stack | None:
        torch, tables = pinned_release(build), self.census.installs
        return Stack(tables, torch) if torch and torch in tables.releases else None

    @property
    def likely_platform(self) -> Platform:
        if self.platform or not self.card:
            return self.platform or MEASURED_PLATFORM
        if self.card.capability == APPLE:
            return "macos-arm64"
        return ARM if self.card.is_on_arm else MEASURED_PLATFORM

    def builds(self, stack: Stack) -> list[TorchBuild]:
        """Those that the user's platform, GPU, driver and installer can take, the best first."""
        cards = [self.card, *self.other_cards] if self.card else []
        usable = [
            each
            for each in builds_of(stack, self.likely_platform)
            if (each.place != "conda" or self.installer.conda) and all(map(each.runs, cards))
            if not self.driver or each.takes(self.driver)
        ]
        return sorted(usable, key=self._distance)

    def _distance(self, build: TorchBuild) -> tuple[int, ...]:
        """Who has a build of PyTorch's own index stays there, as near to it as can be."""
        if not self.local or self.installer.conda:
            return (build.place != "conda",)
        own = replace(build, flavour=self.local).cuda
        step = (build.cuda or 0) - own if own and not self.card else 0
        is_other = build.flavour != self.local
        return is_other, not self._is_alike(build), build.place != "pytorch", abs(step), step

    def _is_alike(self, build: TorchBuild) -> bool:
        """For the same kind of device as the user's own build."""
        return not self.local or build.flavour[:2] == self.local[:2]

    def is_first_choice(self, build: TorchBuild) -> bool:
        """From conda for its users. For others, the default wheel wherever that could serve."""
        if self.installer.conda:
            return build.place == "conda"
        has_no_choice = build.platform != MEASURED_PLATFORM or build.flavour.startswith(AMD)
        return build.place == "default" or has_no_choice

    def choose(self, install: Install) -> TorchBuild | None:
        builds = (
            each
            for stack in filter(None, map(self.stack_of, install.releases))
            for each in self.builds(stack)
            if install.cudas is None or each.cuda in install.cudas
            if each.place != "conda" or set(install.options) <= set(AGAIN)
        )

        def drawbacks(build: TorchBuild) -> tuple[bool, ...]:
            return (
                self.python not in (None, *build.pythons),
                not self._is_alike(build),
                not all(self.companion(build, name) for name in install.companions or ()),
                not (self.local or self.is_first_choice(build)),
            )

        return min(builds, key=drawbacks, default=None)

    def settled(self, fixes: Sequence[Fix]) -> list[Fix]:
        """Each install with its command. One that no build allows, or that repeats one, is gone."""
        settled: list[Fix] = []
        chosen: list[Stack] = []
        for fix in fixes:
            if isinstance(fix, Install):
                setup = replace(self, **fix.given)
                if not (build := setup.choose(fix)) or build.stack in chosen:
                    continue
                chosen.append(build.stack)
                notes = "; ".join(setup.notes(build, fix))
                what = f"{fix.what} ({notes}):" if notes else f"{fix.what}:"
                fix = Fix(what, setup.install(build, fix))
            if not settled and fix.what.startswith("Or "):
                fix = replace(fix, what=fix.what[3].upper() + fix.what[4:])
            settled.append(fix)
        return settled

    def notes(self, build: TorchBuild, install: Install) -> Iterator[str]:
        is_for_a_gpu = self.card or install.cudas
        if self.python not in build.pythons and (self.python or build.stack != self.stack):
            yield NOTES["python"].format(pythons=python_range(build.pythons))
        if self.local not in (None, build.flavour) and not is_for_a_gpu:
            yield NOTES["local"].format(local=self.local)
        if build.lacks_cuda and self.local != "cpu":
            yield NOTES["cpu"]
        if build.is_read and is_for_a_gpu and not self.platform:
            yield NOTES["linux"]
        for name in install.companions or ():
            if not self.companion(build, name):
                yield NOTES["lacking"].format(name=name)
        if install.companions is None and (companions := companions_in_words(build.stack)):
            yield NOTES["companions"].format(companions=companions)
        if build.source:
            yield NOTES["reported"]

    def companion_versions(self, build: TorchBuild, name: str) -> list[str]:
        """Those that the default index declares for that release, Python and platform."""
        python = self.python if self.python in build.pythons else None
        is_listed = bool(build.stack.pythons(build.platform))
        return build.stack.companion(name, python, build.platform if is_listed else None)

    def companion(self, build: TorchBuild, name: str) -> list[str]:
        """Its pin and what it needs, or nothing if this build is not known to have it."""
        pins = (build.companion(name, each) for each in self.companion_versions(build, name)[-1:])
        return [each for pin in pins if pin for each in (pin, *build.stack.beside_companion(name))]

    def install(self, build: TorchBuild, install: Install) -> str:
        beside = [each for name in install.companions or () for each in self.companion(build, name)]
        return self.command_for(build, beside, install.options)

    def command_for(
        self, build: TorchBuild, beside: Sequence[str] = (), options: Sequence[str] = ()
    ) -> str:
        program = self.installer.conda if build.place == "conda" else self.installer.wheels
        return f"{shlex.join(program)} {in_words([*options, *arguments_for(build, beside)])}"

    def command(self, arguments: Sequence[str], build: TorchBuild | None = None) -> str:
        """For other packages, from the place of that build. conda takes none of pip's options."""
        is_for_conda = self.installer.conda and not arguments[0].startswith("-")
        program = self.installer.conda if is_for_conda else self.installer.wheels
        return f"{shlex.join(program)} {in_words([*arguments, *(_index(build) if build else ())])}"


def arguments_for(build: TorchBuild, beside: Sequence[str]) -> list[str]:
    """In the forms of PyTorch's own pages."""
    torch, others = build.stack.torch, list(dict.fromkeys([*beside, *build.stack.limits]))
    if build.place != "conda":
        return [f"torch=={torch}{build.suffix}", *others, *_index(build)]
    channels = ["pytorch"]
    if not build.cuda:
        others += [] if build.platform.startswith("macos") else ["cpuonly"]
    elif is_within(torch, ">=1.13"):
        others.append(f"pytorch-cuda={cuda_version(build.cuda)}")
        channels.append("nvidia")
    else:
        others.append(f"cudatoolkit={cuda_version(build.cuda)}")
        channels += ["conda-forge"] if build.cuda in CHANNELS["toolkit from conda-forge"] else []
    return [f"pytorch=={torch}", *others, *(word for each in channels for word in ("-c", each))]


def _index(build: TorchBuild) -> list[str]:
    if build.place != "pytorch":
        return []
    # Without a suffix, pip would take the default index's wheel of that version.
    is_told_apart = build.suffix or (
        build.stack.pythons() and not build.stack.pythons(build.platform)
    )
    option = "--extra-index-url" if is_told_apart else "--index-url"
    return [option, f"{PYTORCH_INDEX}/{build.flavour}"]


def companions_in_words(stack: Stack) -> str:
    newest = ((name, stack.companion(name)[-1:]) for name in stack.tables.matrix.companions)
    return " and ".join(f"{name} {each}" for name, versions in newest for each in versions)


def in_words(arguments: Sequence[str]) -> str:
    """In double quotes, a limit such as numpy<2 survives every shell, Windows' too."""
    return " ".join(f'"{e}"' if {"<", ">"} & set(e) and e[0] != '"' else e for e in arguments)
