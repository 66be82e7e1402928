"""Holds the pins of torch, its companions, libraries, NumPy and Python against each other."""

from collections.abc import Sequence
from typing import NamedTuple

from packaging.requirements import Requirement

from canitorch.answers.census import Census
from canitorch.answers.stack.fitting import Wish, conflict, conflict_in_words, meeting, package_wish
from canitorch.core.grouping import grouped
from canitorch.core.releases import minor_of
from canitorch.source.python.outline import Place
from canitorch.source.requirements.model import MAIN, PYTHON, admits_python
from canitorch.source.requirements.pins import DeclaredPin
from canitorch.subjects.installs.builds import conda_pythons
from canitorch.subjects.installs.reading import NUMPY
from canitorch.subjects.installs.stacks import Stack, stacks_of
from canitorch.subjects.libraries.reading import LibraryCensus
from canitorch.subjects.packages.reading import PackageCensus

# These have no compiled part and name no torch, so they go with more than they are listed for.
LOOSE_TORCHVISION = ("0.2.0", "0.2.1", "0.2.2", "0.2.2.post2", "0.2.2.post3")


class Conflict(NamedTuple):
    summary: str
    places: list[Place]


def conflicts(declared: Sequence[DeclaredPin], census: Census) -> list[Conflict]:
    """Two files or two groups may be for two set-ups, as may two pins of one package."""
    found = []
    lists = grouped(((each.set_up, each.group), each) for each in declared)
    for (set_up, group), own in lists.items():
        # A group's pin narrows the one that is always needed.
        named = {each.package for each in own}
        pins = [e for e in lists.get((set_up, MAIN), ()) if group and e.package not in named] + own
        by_package = grouped((each.package, each) for each in pins)
        plain = [e[0] for e in by_package.values() if len(e) == 1 and _binds(e[0], census)]
        if len(plain) < 2 or {each.package for each in plain} == {"numpy", PYTHON}:
            continue
        releases = stacks_of(census.installs)
        # A version that no table knows, such as 0.4.1 or a nightly, says nothing.
        from_conda = any(each.is_conda for each in plain if each.package == "torch")
        wishes = {
            w: pin for pin in plain if meeting(releases, [w := _wish(pin, census, from_conda)])
        }
        if clash := conflict(releases, list(wishes)):
            places = [wishes[each].place for each in clash]
            found.append(Conflict(conflict_in_words(releases, clash), places))
    return list({tuple(each.places): each for each in found}.values())


def _binds(pin: DeclaredPin, census: Census) -> bool:
    if pin.package in census.matrix.packages.read and pin.package != NUMPY:
        return False
    is_loose = pin.package == "torchvision" and any(map(pin.admits, LOOSE_TORCHVISION))
    return not is_loose and not pin.is_conditional


def _of_library(pin: DeclaredPin, table: LibraryCensus) -> Wish:
    failing = table.failing_beside(
        pin.package, list(filter(pin.admits, table.versions(pin.package)))
    )
    told = f"fails beside torch {table.in_words(failing)}"
    return Wish(pin.text, lambda each: each.torch not in failing, lambda _: told)


def _of_compiled(pin: DeclaredPin, table: PackageCensus) -> Wish:
    """A version that names no one torch may go with any."""
    versions = table.versions(pin.package).where(pin.admits)
    is_open = pin.is_conda or any("==" not in table.torch_of(pin.package, e) for e in versions)
    return Wish(
        pin.text, lambda each: is_open or bool(table.built_for(pin.package, each.torch) & versions)
    )


def _wish(pin: DeclaredPin, census: Census, from_conda: bool) -> Wish:
    tables = census.installs
    if pin.package in census.matrix.libraries:
        return _of_library(pin, census.libraries)
    if pin.package in census.matrix.packages.declared:
        return _of_compiled(pin, census.packages)
    if pin.package == PYTHON:
        pythons = conda_pythons if from_conda else Stack.pythons
        return Wish(
            pin.text, lambda each: any(admits_python(pin.alternatives, p) for p in pythons(each))
        )
    wishes = [package_wish(tables, Requirement(f"{pin.package}{s}")) for s in pin.alternatives]
    label = " or ".join(each.label for each in wishes)
    if not from_conda or pin.package == "torch":
        return Wish(label, lambda release: any(each.admits(release) for each in wishes))
    # conda-forge builds a companion for whichever patch of torch it has.
    minors = {minor_of(e.torch) for each in wishes for e in meeting(stacks_of(tables), [each])}
    return Wish(label, lambda release: minor_of(release.torch) in minors)
