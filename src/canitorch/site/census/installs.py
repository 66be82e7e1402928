"""Every build of torch, with the parts of its command."""

from dataclasses import replace
from typing import get_args

from packaging.version import Version

from canitorch.answers.census import Census
from canitorch.answers.fixes import installing
from canitorch.answers.fixes.installing import UserSetup, arguments_for, in_words
from canitorch.answers.stack.facts import FOR_JETSON, facts_of, python_range, remarks_on
from canitorch.answers.stack.questions import why_not
from canitorch.core.grouping import Numbered
from canitorch.core.published import Json
from canitorch.site.census.parts import FOR_PAGES, Parts
from canitorch.subjects.installs.architectures import GPUS, oldest_driver
from canitorch.subjects.installs.builds import TorchBuild, builds_of
from canitorch.subjects.installs.gpu_names import CARDS, KINDS, Card
from canitorch.subjects.installs.model import PLATFORM_NAMES, WINDOWS, Platform
from canitorch.subjects.installs.stacks import stacks_of

GPU_RULES = {
    "cards": list(CARDS.items()),
    "bare": list(GPUS["bare"].items()),
    "on_arm": GPUS["on_arm"]["names"],
}
GPU_EXAMPLES = {each: GPUS["examples"].get(each) for each in KINDS}
CARDS_BY_KIND = {each: Card("", each) for each in KINDS}


def install_parts(census: Census) -> Parts:
    stacks = stacks_of(census.installs)
    pythons = {python for each in stacks for python in each.pythons()}
    yield "stack", _builds(census)
    yield (
        FOR_PAGES,
        {
            "stacks": {each.torch: facts_of(each) for each in stacks},
            "pythons": sorted(pythons, key=Version, reverse=True),
        },
    )


def _builds(census: Census) -> Json:
    """For installs.js. A build is the numbers of its parts, since most are shared."""
    setup, parts = UserSetup(census), Numbered[object]()
    builds = {
        stack.torch: {
            platform: [
                {name: parts.number(part) for name, part in _parts(setup, build).items()}
                for build in builds_of(stack, platform)
            ]
            for platform in get_args(Platform)
        }
        for stack in setup.stacks
    }
    return {
        "builds": builds,
        "parts": parts.values,
        "platforms": {
            kind: replace(setup, card=card).likely_platform
            for kind, card in {**CARDS_BY_KIND, "": None}.items()
        },
        "platform_names": PLATFORM_NAMES,
        "conflicts": {
            f"{kind} {platform}": cause
            for kind, card in CARDS_BY_KIND.items()
            for platform in PLATFORM_NAMES
            if (cause := why_not(card, platform))
        },
        "jetsons": GPUS["jetson"]["capabilities"],
        "for_jetson": FOR_JETSON,
        "programs": {name: list(map(" ".join, e)) for name, e in installing.INSTALLERS.items()},
        "again": installing.AGAIN,
        "notes": installing.NOTES,
    }


def _parts(setup: UserSetup, build: TorchBuild) -> Json:
    def beside(name: str, python: str) -> str:
        own = replace(setup, python=python or None).companion(build, name)
        return in_words([each for each in own if each not in build.stack.limits])

    return {
        "flavour": build.flavour,
        "place": build.place,
        "cuda": build.cuda,
        "pythons": tuple(build.pythons),
        "python_range": python_range(build.pythons),
        "cards": tuple(kind for kind, card in CARDS_BY_KIND.items() if build.runs(card)),
        "driver": build.cuda and oldest_driver(build.cuda, build.platform == WINDOWS),
        "is_first": setup.is_first_choice(build),
        "is_read": build.is_read,
        "is_reported": bool(build.source),
        "lacks_cuda": build.lacks_cuda,
        "arguments": in_words(arguments_for(build, ["{beside}"])),
        "companions": installing.companions_in_words(build.stack),
        "beside": tuple(
            (name, python, beside(name, python))
            for name in setup.census.matrix.companions
            for python in ("", *build.pythons)
        ),
        "remarks": tuple(remarks_on(build, build.platform)),
        "remarks_anywhere": tuple(remarks_on(build, None)),
    }
