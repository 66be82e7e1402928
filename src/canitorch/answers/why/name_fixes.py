"""What to do about a name or keyword that the census has explained."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher, get_close_matches

from canitorch.answers.fixes.fix import Fix
from canitorch.answers.fixes.installing import install_one_of
from canitorch.answers.why.explanation import CensusExplanation
from canitorch.answers.why.pasted_setup import PastedSetup
from canitorch.answers.why.phrases import SENTENCES
from canitorch.subjects.installs.stacks import nearest
from canitorch.subjects.names.reading import NameCensus


def with_fixes(
    census: NameCensus,
    found: CensusExplanation,
    setup: PastedSetup,
    successors: Sequence[Fix] = (),
) -> CensusExplanation:
    release = setup.torch
    is_settled = release in found.works or set(found.works) & set(found.fails) or not found.fails
    if found.kind == "dtype" or is_settled:
        return found
    failing = release if release in found.fails and release else found.fails[-1]
    following = [Fix(e.what, e.command) for e in successors if failing in (e.works_on or ())]
    fixes = following[:1] or [
        *_other_import(census, found, setup.text, failing),
        *_like_keyword(census, found, failing),
    ]
    working = [each for each in setup.stacks if each.torch in found.works]
    package = found.name.partition(".")[0]
    install = install_one_of(
        nearest(working, failing),
        what=SENTENCES["or install" if fixes else "install"],
        companions=(package,) if package in setup.census.matrix.companions else None,
    )
    return replace(found, fixes=[*fixes, install])


def _other_import(
    census: NameCensus, found: CensusExplanation, text: str, torch: str
) -> Iterator[Fix]:
    """The nearest public module that has every name which the failing line imports."""
    if found.kind == "module":
        line = re.search(rf"from {re.escape(found.name)} import \(? ?(\w+(?:, \w+)*)", text)
        lost, names = found.name, line[1].split(", ") if line else []
    else:
        lost, _, name = found.name.rpartition(".")
        names = [name] if found.kind == "name" and "cannot import name" in text else []
    packages = dict.fromkeys([lost.partition(".")[0], "torch"] if names else [])
    namesakes = census.by_last_part.get(names[0], []) if names else []
    homes = [n.rpartition(".")[0] for p in packages for n in namesakes if n.startswith(f"{p}.")]
    for module in sorted(homes, key=lambda each: -SequenceMatcher(None, each, lost).ratio()):
        is_module = census.module(module, torch).works
        if is_module and all(census.lookup(f"{module}.{each}", torch).works for each in names):
            what = SENTENCES["moved"].format(torch=torch)
            yield Fix(what, f"from {module} import {', '.join(names)}")
            return


def _like_keyword(census: NameCensus, found: CensusExplanation, torch: str) -> Iterator[Fix]:
    """One that ever stood beside the refused keyword means something else."""
    arguments = census.lookup(found.name, torch).arguments
    if found.keyword and arguments:
        working = filter(None, (census.lookup(found.name, each).arguments for each in found.works))
        beside = {name for each in working for name in each.defaults}
        for each in get_close_matches(found.keyword, sorted({*arguments.defaults} - beside), 1):
            yield Fix(f"On torch {torch} it takes {each}= in its place. See that it does the same.")
