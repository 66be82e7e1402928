"""NumPy, a companion, an extension or Python that is not the one that this torch goes with."""

import re
from collections.abc import Iterator
from dataclasses import replace

from packaging.version import Version

from canitorch.answers.fixes.installing import AGAIN, Install, UserSetup, install_one_of
from canitorch.answers.why.matching import plain
from canitorch.answers.why.signs.gpus import all_cudas
from canitorch.answers.why.signs.questions import (
    any_python,
    by_torch,
    echoed,
    every,
)
from canitorch.answers.why.signs.table import Reading, Slots, Values, any_text
from canitorch.subjects.cases.verdicts import headline
from canitorch.subjects.installs.architectures import cuda_number, cuda_version
from canitorch.subjects.installs.stacks import companion_versions, nearest, releases_in


def numpy_questions(setup: UserSetup) -> Iterator[Slots]:
    return by_torch(setup, major=["", "1"])


def numpy(setup: UserSetup, found: Reading) -> Values:
    taking = [each for each in setup.stacks if each.takes_numpy(2)]
    takes = setup.stack.takes_numpy(2) if setup.stack else None
    later = [each for each in taking if each != setup.stack]
    return {
        "any_numpy": "numpy<2" if takes is False else "numpy",
        "newest_numpy": "numpy" if takes else "numpy<2",
        "has_other_cause": takes or found["major"] == "1",
        "taking": releases_in(taking),
        "refusing": releases_in([each for each in setup.stacks if each.takes_numpy(2) is False]),
        "later": install_one_of(nearest(later, "0")),
    }


def new_pillow(setup: UserSetup, _: Reading) -> Values:
    limits = {
        each: pin
        for each in setup.stacks
        for pin in setup.census.matrix.companion_pins("torchvision", each.torch)
        if pin.startswith("pillow")
    }
    return {"releases": releases_in(list(limits)), "pins": " ".join(sorted(set(limits.values())))}


def cuda_questions(setup: UserSetup, name: str) -> Iterator[Slots]:
    cudas = list(map(cuda_version, all_cudas(setup)))
    yield from every(own=cudas, other=cudas)
    yield from every(torch=setup.census.installs.releases, own=cudas, other=[any_text("other")])


def cuda_differs(setup: UserSetup, found: Reading) -> Values:
    own = cuda_number(found["own"])
    if setup.stack:
        likely = [setup.stack]
    else:
        both = {own, cuda_number(found["other"])}
        likely = [each for each in setup.stacks[::-1] if both <= set(each.flavours)]
    again = install_one_of(likely, options=AGAIN, companions=(found["name"],), cudas=(own,))
    return {"is_guess": not setup.stack, "both": again}


def build_questions(setup: UserSetup) -> Iterator[Slots]:
    named = {slot: [any_text(slot)] for slot in ("name", "build", "wanted", "own")}
    return every(**named, **echoed("flavour", "yours"))


def built_for(setup: UserSetup, found: Reading) -> Values:
    def install(release: str, flavour: str, *options: str) -> Install:
        given = {"local": found[flavour]} if found[flavour] else {}
        return Install(releases=(found[release],), options=options, given=given)

    return {
        "its_torch": install("wanted", "flavour", *AGAIN),
        "keeping_torch": replace(
            install("own", "yours", "--upgrade", found["name"]), companions=()
        ),
    }


def recorded_errors(setup: UserSetup, name: str) -> str:
    tried = (setup.census.installs.pairings(name, each.torch).values() for each in setup.stacks)
    failures = {each.message for pairings in tried for each in pairings if each.works is False}
    lines = (headline(each.replace("Error:\n", "Error: ")) for each in failures)
    said = {re.sub(r" \(\S+\.py\)$", "", plain(each)) for each in lines}
    return "|".join(re.escape(each) for each in sorted(said) if ": " in each) or "(?!)"


def mismatch_questions(setup: UserSetup, name: str) -> Iterator[Slots]:
    yield from every(version=["", *companion_versions(setup.census.installs, name)])
    for each in setup.stacks:
        versions = ["", any_text("version"), *each.companion(name)]
        yield from every(version=versions, torch=[each.torch])


def mismatch(setup: UserSetup, found: Reading) -> Values:
    name, stack = found["name"], setup.stack
    its_own = companion_versions(setup.census.installs, name).get(found["version"], [])
    if not stack or not (fitting := stack.companion(name)):
        return {
            "its_torch": install_one_of(its_own[::-1], companions=()),
            "is_unknown": not its_own,
        }
    if stack in its_own:
        return {"reinstall": install_one_of([stack], options=AGAIN, companions=(name,))}
    return {"fitting": fitting[-1], "companion": install_one_of([stack], companions=(name,))}


def compile_questions(setup: UserSetup) -> Iterator[Slots]:
    return by_torch(setup, refused=[*any_python(setup)[1:], any_text("refused")])


def compile_python(setup: UserSetup, found: Reading) -> Values:
    python = found["refused"]
    if not (refusing := [each for each in setup.stacks if each.compiles_on().get(python) is False]):
        return {}
    accepting = [each for each in setup.stacks if each.compiles_on().get(python)]
    older = [p for p in (setup.stack or refusing[-1]).pythons() if Version(p) < Version(python)]
    return {
        "refusing": releases_in(refusing),
        "later": install_one_of(nearest(accepting, refusing[-1].torch), given={"python": python}),
        "older_python": older and older[-1],
    }
