"""Reads the arguments of `stack` as people type them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from canitorch.answers.census import Census
from canitorch.answers.fixes.installing import INSTALLERS, InstallerName, UserSetup
from canitorch.answers.stack.compiled import CompiledPackage
from canitorch.answers.stack.fitting import StackQuestion, Wish
from canitorch.core.errors import BadInput
from canitorch.core.matrix.selectors import select_releases
from canitorch.source.requirements.model import parse_requirement
from canitorch.subjects.installs.gpu_names import AMD, ANY_NVIDIA, APPLE, Card, parse_card
from canitorch.subjects.installs.model import ARM, Platform, platform_named
from canitorch.subjects.installs.reading import MEASURED_PLATFORM, InstallCensus


def read_question(
    census: Census,
    releases: Sequence[str],
    python: str | None,
    platform: str | None,
    gpu: str | None,
    packages: Sequence[str],
    driver: str | None = None,
    installer: InstallerName = "pip",
    own_platform: Platform | None = None,
) -> StackQuestion:
    """A GPU is taken to be in this machine, if it could be and no platform is named."""
    if not census.installs.releases:
        raise BadInput("this store lists no wheels", "Run `canitorch census --table all`.")
    wish = _releases(census.installs, " ".join(releases)) if releases else None
    setup = UserSetup(
        census,
        python=None if python is None else _python(python),
        platform=None if platform is None else _platform(platform),
        card=None if gpu is None else parse_card(gpu),
        driver=None if driver is None else _driver(driver),
        installer=INSTALLERS[installer],
    )
    if setup.driver and not setup.card:
        setup = replace(setup, card=ANY_NVIDIA)
    is_elsewhere = setup.platform or own_platform == MEASURED_PLATFORM
    if setup.card and own_platform and not is_elsewhere and not why_not(setup.card, own_platform):
        setup = replace(setup, platform=own_platform)
    if setup.card and setup.platform and (cause := why_not(setup.card, setup.platform)):
        raise BadInput(f"--gpu and {setup.platform} conflict: {cause}", "Leave out one.")
    wanted = [parse_requirement(each, "--with", "Write it like numpy<2.") for each in packages]
    for each in wanted:
        each.name = canonicalize_name(each.name)
    known = census.matrix.libraries
    declared = census.matrix.packages.declared
    libraries = [each for each in wanted if each.name in known]
    compiled = [
        CompiledPackage(census.packages, e, setup.python) for e in wanted if e.name in declared
    ]
    others = [each for each in wanted if each.name not in (*known, *declared)]
    needed = {name for each in libraries for name in known[each.name].companions}
    others += map(Requirement, sorted(needed - {each.name for each in others}))
    return StackQuestion(setup, wish, others, libraries, compiled)


def why_not(card: Card, platform: Platform) -> str | None:
    if card.capability == APPLE:
        return None if platform == "macos-arm64" else "MPS is for Macs with Apple's own processors"
    if card.capability == AMD:
        return (
            None if platform == "linux-x86_64" else "PyTorch builds for ROCm on Linux x86-64 only"
        )
    if card.is_on_arm and platform != ARM:
        return f"{card.name} comes with an Arm processor"
    return "no wheel for it has CUDA" if platform.startswith("macos") else None


def _driver(written: str) -> str:
    if not (found := re.fullmatch(r"[rR]?(\d{3}(?:\.\d{1,3}){0,2})", written.strip())):
        raise BadInput(
            f"--driver: '{written}' is no version of NVIDIA's driver",
            "Write it like 535.104, as nvidia-smi gives it under Driver Version.",
        )
    return found[1]


def _platform(written: str) -> Platform:
    if platform := platform_named(written):
        return platform
    raise BadInput(
        f"--platform: '{written}' is not known", f"Name {', '.join(get_args(Platform))}."
    )


def _python(written: str) -> str:
    found = re.fullmatch(r"(?:python|py|cp)? ?3\.?(\d{1,2})(?:\.\d+)?", written.strip().lower())
    if not found or int(found[1]) < 6:
        raise BadInput(
            f"--python-version: '{written}' is no Python from 3.6 on", "Write it like 3.10."
        )
    return f"3.{int(found[1])}"


def _releases(tables: InstallCensus, selector: str) -> Wish:
    names = select_releases(tables.matrix, selector).names
    label = f"torch {tables.known.of(names)}"
    if set(names).isdisjoint(tables.releases):
        raise BadInput(f"the wheels of {label} have not been listed", "Name another release.")
    return Wish(label, lambda each: each.torch in names)
