"""Explains a missing module, name or attribute from the census."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import Literal

from canitorch.answers.fixes.fix import DOCTOR, Fix
from canitorch.answers.why.explanation import CensusExplanation
from canitorch.answers.why.old_wordings import possible_members, possible_names, reworded
from canitorch.answers.why.pasted_setup import PastedSetup
from canitorch.answers.why.phrases import PHRASES, SENTENCES, search
from canitorch.core.grouping import grouped
from canitorch.core.releases import minor_of
from canitorch.subjects.names.reading import NameCensus
from canitorch.subjects.names.resolving import Name

SPATIAL_LAYER = re.compile(r"[A-Za-z]+2d\.")  # people's own classes are seldom named so
QUANTIZED = re.compile(r"\.(?:ao|qat|quantiz\w+|intrinsic)\.")  # namesakes that few people use
MissingKind = Literal["name", "module"]


def explain_missing(
    census: NameCensus, message: str, setup: PastedSetup
) -> Iterator[CensusExplanation]:
    """A change between releases comes before a name that all of them have."""
    said = reworded(message, setup.text)
    histories = _histories(census, said)
    found = [each for kind, name, h in histories for each in _changed(census, kind, name, h, said)]
    if not found or found[0].name != histories[0][1]:  # or it would be a namesake's
        attributes = (explain_attribute(census, each) for each in _attributes(said, setup.text))
        found = list(filter(None, attributes))[:1] or found
    yield from found or _unchanged(census, histories, said, setup)
    if said == message:
        yield from islice(_of_any_owner(census, message, setup), 1)


def explain_attribute(census: NameCensus, name: str) -> CensusExplanation | None:
    """`name` is a setting's whole path, or a class and its attribute."""
    history = census.with_attribute(name)
    works = tuple(torch for torch, is_there in history.items() if is_there)
    fails = tuple(torch for torch in history if torch not in works)
    there, gone = str(census.known.of(works)), str(census.known.of(fails))
    owner, _, attribute = name.partition(".")
    if works and fails and owner == "torch":
        summary = SENTENCES["presence"].format(name=name, works=there, fails=gone)
    elif works and fails:
        summary = f"{owner} objects have {attribute} on {there}, and not on {gone}. One that was "
        summary += "pickled whole keeps the attributes of the release that saved it."
    elif works and SPATIAL_LAYER.match(name):
        summary = f"{owner} objects have {attribute} on every measured release, {there}. So this "
        summary += f"one was probably pickled whole by a torch older than {minor_of(works[0])}."
    else:
        return None
    return CensusExplanation("attribute", name, works, fails, summary)


def owners(census: NameCensus, written: str) -> list[str]:
    """The classes that an error may mean by `Tensor` or `torch.device`."""
    if written.startswith("torch."):
        return [written]
    every = ending_in(census, written, "class")
    return [each for each in every if not QUANTIZED.search(each)] or every


def ending_in(census: NameCensus, ending: str, kind: str) -> list[str]:
    """A companion's count only where torch has none."""
    namesakes = census.by_last_part.get(ending.rpartition(".")[2], [])
    by_package = grouped((n.partition(".")[0], n) for n in namesakes if n.endswith(f".{ending}"))
    return next(filter(None, (of_kind(census, each, kind) for each in by_package.values())), [])


def of_kind(census: NameCensus, names: list[str], kind: str) -> list[str]:
    """The best known first."""
    fitting = [n for n in names if any(each.value.kind == kind for each in census.spans(n))]
    return sorted(fitting, key=lambda name: (name.count("."), ".nn." not in name, name))


def _histories(
    census: NameCensus, message: str
) -> list[tuple[MissingKind, str, Mapping[str, Name]]]:
    names = []
    if found := search("module", message):
        if found[1].partition(".")[0] not in census.packages:
            return []
        return [("module", found[1], {t: census.module(found[1], t) for t in census.releases})]
    if found := search("import", message) or search("pickled", message):
        names = [f"{found[2]}.{found[1]}"]
    elif found := search("module attribute", message):
        names = [f"{found[1]}.{found[2]}"]
    elif found := search("class attribute", message):
        names = [f"{owner}.{found[3]}" for owner in owners(census, found[1] or found[2])]
    known = (name for name in names if name.partition(".")[0] in census.packages)
    return [("name", name, census.history(name)) for name in known]


def _changed(
    census: NameCensus, kind: MissingKind, name: str, history: Mapping[str, Name], message: str
) -> Iterator[CensusExplanation]:
    works = tuple(torch for torch, each in history.items() if each.works)
    gone = tuple(torch for torch, each in history.items() if each.gone)
    lazy = [torch for torch, each in history.items() if each.works and each.needs_import]
    if "has no attribute" in message and lazy and history[lazy[-1]].kind == "module":
        summary = SENTENCES["not imported"].format(name=name, lazy=str(census.known.of(lazy)))
        if gone:
            summary += SENTENCES["gone"].format(gone=str(census.known.of(gone)))
        fails = tuple(torch for torch in history if torch in gone or torch in lazy)
        yield CensusExplanation("module", name, works, fails, summary)
    elif works and any(not history[torch].only_raises for torch in gone):
        there, missing = census.describe(name, works), census.describe(name, gone)
        summary = SENTENCES["presence"].format(name=name, works=there, fails=missing)
        if search("pickled", message):
            summary += f" {SENTENCES['pickled']}"
        yield CensusExplanation(kind, name, works, gone, summary)


def _unchanged(
    census: NameCensus,
    histories: list[tuple[MissingKind, str, Mapping[str, Name]]],
    message: str,
    setup: PastedSetup,
) -> list[CensusExplanation]:
    """Other libraries have classes named as torch's are, so of those only its Tensor counts."""
    if not histories or search("another cause", setup.text):
        return []
    kind, name, history = histories[0]
    is_torchs_tensor = name.startswith("torch.Tensor.") and search("of torch", message + setup.text)
    if search("class attribute", message) and not is_torchs_tensor:
        return []
    works = tuple(torch for torch, each in history.items() if each.works)
    if not works or any(each.gone for each in history.values()):
        return []
    is_too_new = setup.python and not search("python of old torch", setup.python)
    is_shadowed = setup.torch or is_too_new or search("as old as torch", name)
    package = name.partition(".")[0]
    oldest = minor_of(works[0]) if package == "torch" else census.version_of(name, works[0])
    summary = SENTENCES["shadowed" if is_shadowed else "older"].format(
        name=name, works=census.describe(name, works), oldest=oldest, package=package
    )
    fixes = [Fix(SENTENCES["examine"], DOCTOR)]
    if package == "torch" and not is_shadowed:
        fixes.insert(0, Fix(SENTENCES["upgrade"], f"canitorch stack {oldest}"))
    return [CensusExplanation(kind, name, works, (), summary, fixes=fixes)]


def _attributes(message: str, text: str) -> list[str]:
    if found := search("matmul setting", message):
        return [f"{PHRASES['matmul']}.{found[1]}"]
    if found := search("setting", message):
        return [found[1]]
    if found := search("module attribute", message):
        return [f"{found[1]}.{found[2]}"]
    if found := search("class attribute", message):
        owner = re.sub(r"[13]d$", "2d", found[1] or found[2])
        owners = [owner, "Module"] if search("in a module", text) else [owner]
        return [f"{each}.{found[3]}" for each in owners]
    return []


def _of_any_owner(
    census: NameCensus, message: str, setup: PastedSetup
) -> Iterator[CensusExplanation]:
    """Where the message names no module, or a class that is not torch's."""

    def led(lead: str, found: Iterable[CensusExplanation]) -> Iterator[CensusExplanation]:
        return (replace(each, summary=f"{SENTENCES[lead]} {each.summary}") for each in found)

    for name in possible_names(census, message):
        owner = name.rpartition(".")[0]
        if any(each.value.kind == "module" for each in census.spans(owner)):
            history = census.history(name)
            yield from led("no module", _changed(census, "name", name, history, message))
            if owner == "torch":
                stable = _unchanged(census, [("name", name, history)], "", setup)
                yield from led("no module", stable)
    for name in possible_members(message):
        yield from led("subclass", _changed(census, "name", name, census.history(name), message))
