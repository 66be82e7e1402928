"""No wheel fits, two pins exclude each other, or a library asks for a newer torch."""

from collections.abc import Iterator
from functools import cache
from typing import get_args

from packaging.version import Version

from canitorch.answers.fixes.installing import UserSetup, install_one_of
from canitorch.answers.stack.facts import facts_of, python_range
from canitorch.answers.why.signs.questions import any_python, echoed, every
from canitorch.answers.why.signs.table import Reading, Slots, Values
from canitorch.core.grouping import grouped
from canitorch.core.releases import minor_of
from canitorch.subjects.installs.model import WINDOWS, Platform
from canitorch.subjects.installs.reading import MEASURED_PLATFORM, InstallCensus
from canitorch.subjects.installs.stacks import (
    Stack,
    companion_versions,
    nearest,
    releases_in,
    stacks_of,
)

INTEL_MAC: Platform = "macos-x86_64"
NO_WHEELS = ("none", "0.1.2")  # pip lists that one, which is only source, for any Python
_facts = cache(facts_of)  # the site asks thousands of times


def pin_questions(setup: UserSetup, name: str) -> Iterator[Slots]:
    versions = companion_versions(setup.census.installs, name)
    return every(version=versions, pinned=setup.census.installs.releases, **echoed("flavour"))


def pin_conflict(setup: UserSetup, found: Reading) -> Values | None:
    name, other = found["name"], setup.stack_of(found["pinned"])
    its_own = companion_versions(setup.census.installs, name).get(found["version"])
    if not its_own or not other or other in its_own:
        return None
    details = {"companions": (name,), "given": _in_flavour(found)}
    keeping_torch = install_one_of([other], **details)
    keeping_it = install_one_of(its_own[::-1], **details)
    sides = {"its_torch": releases_in(its_own), "other": other.torch}
    return sides | {"keeping_torch": keeping_torch, "keeping_it": keeping_it}


def wheel_questions(setup: UserSetup, name: str) -> Iterator[Slots]:
    declared, flavours = _declared(setup.census.installs, name), echoed("flavour")
    versions = [*map(str, declared), *(f"{v.major}.{v.minor}" for v in declared if not v.micro)]
    pythons = any_python(setup)
    yield from every(oldest=NO_WHEELS, python=pythons, platform=["", *get_args(Platform)])
    for version in versions:
        stack = declared[Version(version)][0]
        lacking = [each for each in get_args(Platform) if stack.pythons(each) != stack.pythons()]
        for others in (flavours, {"platform": lacking}):
            yield from every(version=[version], python=pythons, **others)
            for oldest, newest in _listings(setup.census.installs, name):
                listed = {"oldest": [oldest], "newest": [newest]}
                yield from every(
                    version=[version], python=pythons if newest else [""], **listed, **others
                )
    if name == "torch" and declared:
        minors = [*(f"0.{n}" for n in range(5)), *{f"{v.major}.{v.minor}": None for v in declared}]
        numbers = [minor + patch for minor in minors for patch in ("", ".0", ".1", ".2", ".3")]
        yield from every(version=[each for each in numbers if each not in versions], **flavours)


def no_wheel(setup: UserSetup, found: Reading) -> Values | None:
    name, version, tables = found["name"], found["version"], setup.census.installs
    if not version:
        return _of_any_version(setup) if found["oldest"] in NO_WHEELS else None
    if not (stacks := _declared(tables, name).get(Version(version))):
        return _of_unknown_version(setup, version) if name == "torch" else None
    listings, stack = _listings(tables, name), stacks[0]
    # pip's list stops short on an Intel Mac, at the last release with a wheel for it.
    on_intel = listings.get((found["oldest"], found["newest"])) if found["newest"] else None
    platform = INTEL_MAC if found["intel"] or on_intel else setup.platform
    if found["flavour"]:  # the default index's platforms say nothing of such a build
        platform = None
    pythons = (
        [setup.python] if setup.python else on_intel or listings.get((found["oldest"], ""), [])
    )
    known = {"python": next(iter(pythons), None), "platform": platform} | _in_flavour(found)
    details = {
        "given": {fact: value for fact, value in known.items() if value},
        "companions": None if name == "torch" else (name,),
    }
    is_elsewhere = found["flavour"] or (platform == WINDOWS and not stack.pythons(platform))
    return {
        "unserved": not stack.pythons(platform) and platform,
        "yours": set(pythons).isdisjoint(stack.pythons(platform)) and " or ".join(pythons),
        "pythons": python_range(stack.pythons()),
        "platforms": _facts(stack)["Platforms"],
        "other_python": _other_python(stack, platform),
        "nearest": install_one_of(nearest(setup.stacks, stack.torch), **details),
        "from_index": is_elsewhere and install_one_of([stack], **details),
    }


def _of_any_version(setup: UserSetup) -> Values:
    latest = setup.stacks[-1]
    facts, is_served = facts_of(latest), setup.python in latest.pythons()
    return {
        "latest": latest.torch,
        "pythons": facts["Python"],
        "platforms": facts["Platforms"],
        "served": is_served and setup.python,
        "other_python": not is_served and _other_python(latest, setup.platform),
    }


def _of_unknown_version(setup: UserSetup, version: str) -> Values | None:
    """Only among the known releases is a missing number known to be no release."""
    first, last = setup.stacks[0].torch, setup.stacks[-1].torch
    if Version(version) > Version(last):
        return None
    closest = install_one_of(nearest(setup.stacks, version))
    return {
        "first": Version(version) < Version(first) and first,
        "unknown": version,
        "nearest": closest,
    }


@cache
def _declared(tables: InstallCensus, name: str) -> dict[Version, list[Stack]]:
    stacks = stacks_of(tables)
    return grouped((Version(v), each) for each in stacks for v in tables.versions(name, each.torch))


@cache
def _listings(tables: InstallCensus, name: str) -> dict[tuple[str, str], list[str]]:
    """The Pythons for which pip's list has this first version and, on an Intel Mac, this last."""
    first_wheels = {p: each for each in reversed(stacks_of(tables)) for p in each.pythons()}
    on_intel = [each.torch for each in stacks_of(tables) if each.pythons(INTEL_MAC)]
    ends = [version for torch in on_intel[-1:] for version in tables.versions(name, torch)]
    return grouped(
        ((str(oldest), newest), python)
        for python in sorted(first_wheels, key=Version)
        for oldest, stacks in _declared(tables, name).items()
        if stacks[0] == first_wheels[python]
        for newest in ["", *(ends if ends and python in tables.pythons(on_intel[-1]) else ())]
    )


def _other_python(stack: Stack, platform: Platform | None) -> str:
    return (stack.pythons(platform or MEASURED_PLATFORM) or stack.pythons())[-1]


def _in_flavour(found: Reading) -> dict[str, str]:
    return {"local": found["flavour"]} if found["flavour"] else {}


def minimum_questions(setup: UserSetup) -> Iterator[Slots]:
    releases = setup.census.installs.releases
    return every(least=[*releases, *dict.fromkeys(map(minor_of, releases))])


def too_old(setup: UserSetup, found: Reading) -> Values | None:
    if not (least := setup.stack_of(found["least"])):
        return None
    return {"first": install_one_of(nearest(setup.stacks[setup.stacks.index(least) :], "0"))}
