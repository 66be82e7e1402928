"""Which releases meet several wishes at once, and which wishes conflict when none does."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from canitorch.answers.fixes.installing import Installer, UserSetup
from canitorch.answers.stack.compiled import CompiledPackage
from canitorch.core.errors import BadInput
from canitorch.core.release_spelling import public_versions
from canitorch.core.releases import ReleaseSet
from canitorch.subjects.installs.builds import TorchBuild
from canitorch.subjects.installs.gpu_names import ANY_NVIDIA
from canitorch.subjects.installs.reading import NUMPY, TRITON, InstallCensus
from canitorch.subjects.installs.stacks import Stack, releases_in
from canitorch.subjects.libraries.reading import LibraryCensus

LAST_MINOR_OF_NUMPY = {1: 26, 2: 30}  # enough to tell which majors a specifier admits


@dataclass(frozen=True)
class Wish:
    label: str  # like "Python 3.12"
    admits: Callable[[Stack], bool]
    wording: Callable[[ReleaseSet], str] = "needs torch {}".format  # of the releases that it admits


def python_wish(python: str) -> Wish:
    return Wish(f"Python {python}", lambda each: python in each.pythons())


def package_wish(tables: InstallCensus, requirement: Requirement) -> Wish:
    """Of torch, NumPy or a companion. A local version such as +cu118 plays no part."""
    name = canonicalize_name(requirement.name)
    wanted = public_versions(name, requirement.specifier)
    if name == "torch":
        return Wish(str(requirement), lambda each: each.torch in wanted)
    if name in tables.matrix.companions:
        return Wish(str(requirement), lambda each: any(v in wanted for v in each.companion(name)))
    if name == TRITON:
        return Wish(str(requirement), lambda each: bool(each.triton and each.triton in wanted))
    if name != NUMPY:
        matrix = tables.matrix
        others = [*matrix.companions, *matrix.libraries, *matrix.packages.declared]
        known = ", ".join(["torch", NUMPY, TRITON, *others])
        raise BadInput(
            f"nothing is known of the versions of {name}",
            f"Name one of {known}. Or search its versions by running your own code: "
            f"canitorch bisect FILE --torch RELEASE --over {name}",
        )
    majors = [
        major
        for major, last in LAST_MINOR_OF_NUMPY.items()
        if any(
            f"{major}.{minor}.{patch}" in wanted for minor in range(last + 1) for patch in range(7)
        )
    ]
    return Wish(str(requirement), lambda each: any(_may_take_numpy(each, m) for m in majors))


def library_wish(libraries: LibraryCensus, wanted: Requirement, python: str | None) -> Wish:
    return Wish(
        str(wanted),
        lambda each: bool(libraries.newest_for(wanted.name, each.torch, wanted.specifier, python)),
        lambda releases: f"ran beside torch {libraries.in_words(releases)}",
    )


def _compiled_wish(package: CompiledPackage) -> Wish:
    wording = "is declared for the default Linux wheel of torch {}".format
    return Wish(str(package.wanted), lambda each: package.fits(each.torch), wording)


def _may_take_numpy(stack: Stack, major: int) -> bool:
    """NumPy 2 is untried only where it has no wheel for any of the release's Pythons."""
    takes = stack.takes_numpy(major)
    return takes if takes is not None else major == 1 or not stack.takes_numpy(1)


def meeting(releases: Sequence[Stack], wishes: Sequence[Wish]) -> list[Stack]:
    return [each for each in releases if all(wish.admits(each) for wish in wishes)]


def conflict(releases: Sequence[Stack], wishes: Sequence[Wish]) -> list[Wish]:
    """The fewest wishes that no release meets together. Empty if some release meets them all."""
    groups = (group for n in range(len(wishes)) for group in combinations(wishes, n + 1))
    return list(next((group for group in groups if not meeting(releases, group)), ()))


def conflict_in_words(releases: Sequence[Stack], wishes: Sequence[Wish]) -> str:
    if len(wishes) == 1:
        return f"No known release fits {wishes[0].label}."
    labels = [wish.label for wish in wishes]
    sides = (
        f"{wish.label} {wish.wording(releases_in(meeting(releases, [wish])))}"
        for wish in wishes
        if not re.match(r"torch\b", wish.label)
    )
    return f"{', '.join(labels[:-1])} and {labels[-1]} conflict: {'; '.join(sides)}."


@dataclass(frozen=True)
class StackQuestion:
    setup: UserSetup
    torch: Wish | None = None
    packages: Sequence[Requirement] = ()  # NumPy and companions
    libraries: Sequence[Requirement] = ()
    compiled: Sequence[CompiledPackage] = ()

    @property
    def has_wishes(self) -> bool:
        setup = self.setup
        named = (
            setup.python,
            setup.platform,
            setup.card,
            setup.driver,
            self.packages,
            self.libraries,
            self.compiled,
        )
        return any(named) or setup.installer != Installer()

    @cached_property
    def builds(self) -> dict[Stack, TorchBuild]:
        """Of each release that fits, its best build that does."""
        wishes = [*filter(None, [self.torch]), *self._of_packages]
        usable = {each: self._usable(each) for each in meeting(self.setup.stacks, wishes)}
        return {stack: builds[0] for stack, builds in usable.items() if builds}

    @property
    def fitting(self) -> list[Stack]:
        return [stack for stack, each in self.builds.items() if self.setup.is_first_choice(each)]

    @property
    def with_other_builds(self) -> list[Stack]:
        """Those that fit only in a build from another place."""
        fitting = self.fitting
        return [each for each in self.builds if each not in fitting]

    @property
    def conflicting(self) -> list[Wish]:
        """Each wish is first taken alone, so that the two that clash can be named."""
        apart = self._wishes_apart()
        return [] if self.fitting else conflict(self.setup.stacks, apart) or apart

    def install(self, build: TorchBuild) -> str:
        numpy = [str(each) for each in self.packages if canonicalize_name(each.name) == NUMPY]
        beside = [
            each
            for name, pin in self._companions(build).items()
            if pin
            for each in (pin, *build.stack.beside_companion(name))
        ]
        libraries = self._of_libraries(build.stack.torch)
        libraries += [pin for each in self.compiled for pin in each.pins(build.stack.torch)]
        if not libraries or build.place == "default":
            return self.setup.command_for(build, [*beside, *numpy, *libraries])
        # Only the default index has them. The pin keeps the torch that the first line installs.
        with_pip = replace(self.setup, installer=Installer(self.setup.installer.wheels))
        then = with_pip.command([f"torch=={build.stack.torch}", *libraries, *build.stack.limits])
        return f"{self.setup.command_for(build, [*beside, *numpy])}\n{then}"

    @cached_property
    def _of_packages(self) -> list[Wish]:
        census = self.setup.census
        wishes = [package_wish(census.installs, each) for each in self.packages]
        wishes += map(_compiled_wish, self.compiled)
        return wishes + [
            library_wish(census.libraries, each, self.setup.python) for each in self.libraries
        ]

    def _of_libraries(self, torch: str) -> list[str]:
        table = self.setup.census.libraries
        newest = {
            e.name: table.newest_for(e.name, torch, e.specifier, self.setup.python) or ""
            for e in self.libraries
        }
        return table.requirements(newest, torch)

    def _usable(self, stack: Stack) -> list[TorchBuild]:
        setup = self.setup
        if setup.python and not (setup.platform or setup.card):  # any platform's wheel will do
            platforms = [
                p for p, on in stack.tables.wheels(stack.torch).items() if setup.python in on
            ]
            setup = replace(setup, platform=next(iter(platforms), None))
        builds = [e for e in setup.builds(stack) if setup.python in (None, *e.pythons)]
        builds = [e for e in builds if all(each.goes_with(e) for each in self.compiled)]
        return [each for each in builds if all(self._companions(each).values())]

    def _companions(self, build: TorchBuild) -> dict[str, str | None]:
        """The pin of each that was asked for, or None if this build is not known to have it."""
        pins = {}
        for each in self.packages:
            if (name := str(canonicalize_name(each.name))) in self.setup.census.matrix.companions:
                wanted = public_versions(name, each.specifier)
                versions = wanted.filter(self.setup.companion_versions(build, name))
                own = [build.companion(name, version) for version in versions]
                pins[name] = next((pin for pin in reversed(own) if _admits(wanted, pin)), None)
        return pins

    def _wishes_apart(self) -> list[Wish]:
        setup, alone = self.setup, UserSetup(self.setup.census, platform=self.setup.platform)

        def wish(label: str, own: UserSetup) -> Wish:
            return Wish(label, lambda e: any(map(own.is_first_choice, own.builds(e))))

        wishes = [self.torch] if self.torch else []
        wishes += [python_wish(setup.python)] if setup.python else []
        wishes += [wish(setup.platform, alone)] if setup.platform else []
        wishes += [wish(str(setup.card), replace(alone, card=setup.card))] if setup.card else []
        if setup.driver:
            with_driver = replace(alone, card=ANY_NVIDIA, driver=setup.driver)
            wishes.append(wish(f"driver {setup.driver}", with_driver))
        if setup.installer.conda:
            wishes.append(
                wish("PyTorch's conda channel", replace(alone, installer=setup.installer))
            )
        return wishes + self._of_packages


def _admits(wanted: SpecifierSet, pin: str | None) -> bool:
    """PyTorch's own index may have another version than the default one, or an unknown one."""
    version = (pin or "").partition("==")[2].partition("+")[0]
    return bool(pin) and (version in wanted if version else not wanted)
