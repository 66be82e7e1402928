"""Explains a missing module, name or attribute from the census."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import Literal

from canitorch.census.names import Name
from canitorch.census.reading import Census
from canitorch.common.grouping import grouped
from canitorch.matrix.ranges import describe, minor_of
from canitorch.why.explanation import SENTENCES, Explanation, search
from canitorch.why.old_wordings import possible_members, possible_names, reworded
from canitorch.why.stack_errors.context import DOCTOR, Context, Fix

MATMUL_SETTINGS = "torch.backends.cuda.matmul"
SPATIAL_LAYER = re.compile(r"[A-Za-z]+2d\.")  # people's own classes are seldom named so
Kind = Literal["name", "module"]


def explain_missing(census: Census, message: str, context: Context) -> Iterator[Explanation]:
    """A change between releases comes before a name that all of them have."""
    said = reworded(message, context.text)
    histories = _histories(census, said)
    found = [each for kind, name, h in histories for each in _changed(census, kind, name, h, said)]
    if not found or found[0].name != histories[0][1]:  # or it would be a namesake's
        attributes = (explain_attribute(census, each) for each in _attributes(said, context.text))
        found = list(filter(None, attributes))[:1] or found
    yield from found or _unchanged(census, histories, said, context)
    if said == message:
        yield from islice(_of_any_owner(census, message, context), 1)


def explain_attribute(census: Census, name: str) -> Explanation | None:
    """`name` is a setting's whole path, or a class and its attribute."""
    history = census.with_attribute(name)
    works = tuple(torch for torch, is_there in history.items() if is_there)
    fails = tuple(torch for torch in history if torch not in works)
    there, gone = describe(works, census.known), describe(fails, census.known)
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
    return Explanation("attribute", name, works, fails, summary)


def owners(census: Census, written: str) -> list[str]:
    """The classes that an error may mean by `Tensor` or `torch.device`."""
    return [written] if written.startswith("torch.") else ending_in(census, written, "class")


def ending_in(census: Census, ending: str, kind: str) -> list[str]:
    """A companion's count only where torch has none."""
    namesakes = census.by_last_part.get(ending.rpartition(".")[2], [])
    by_package = grouped((n.partition(".")[0], n) for n in namesakes if n.endswith(f".{ending}"))
    return next(filter(None, (of_kind(census, each, kind) for each in by_package.values())), [])


def of_kind(census: Census, names: list[str], kind: str) -> list[str]:
    """The best known first."""
    fitting = [n for n in names if any(each.value.kind == kind for each in census.spans(n))]
    return sorted(fitting, key=lambda name: (name.count("."), ".nn." not in name, name))


def _histories(census: Census, message: str) -> list[tuple[Kind, str, Mapping[str, Name]]]:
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
    census: Census, kind: Kind, name: str, history: Mapping[str, Name], message: str
) -> Iterator[Explanation]:
    works = tuple(torch for torch, each in history.items() if each.works)
    gone = tuple(torch for torch, each in history.items() if each.gone)
    lazy = [torch for torch, each in history.items() if each.works and each.needs_import]
    if "has no attribute" in message and lazy and history[lazy[-1]].kind == "module":
        summary = SENTENCES["not imported"].format(name=name, lazy=describe(lazy, census.known))
        if gone:
            summary += SENTENCES["gone"].format(gone=describe(gone, census.known))
        fails = tuple(torch for torch in history if torch in gone or torch in lazy)
        yield Explanation("module", name, works, fails, summary)
    elif works and any(not history[torch].only_raises for torch in gone):
        there, missing = census.describe(name, works), census.describe(name, gone)
        summary = SENTENCES["presence"].format(name=name, works=there, fails=missing)
        if search("pickled", message):
            summary += f" {SENTENCES['pickled']}"
        yield Explanation(kind, name, works, gone, summary)


def _unchanged(
    census: Census,
    histories: list[tuple[Kind, str, Mapping[str, Name]]],
    message: str,
    context: Context,
) -> list[Explanation]:
    """Other libraries have classes named as torch's are, so of those only its Tensor counts."""
    if not histories or search("another cause", context.text):
        return []
    kind, name, history = histories[0]
    is_torchs_tensor = name.startswith("torch.Tensor.") and search(
        "of torch", message + context.text
    )
    if search("class attribute", message) and not is_torchs_tensor:
        return []
    works = tuple(torch for torch, each in history.items() if each.works)
    if not works or any(each.gone for each in history.values()):
        return []
    is_too_new = context.python and not search("python of old torch", context.python)
    is_shadowed = context.torch or is_too_new or search("as old as torch", name)
    package = name.partition(".")[0]
    oldest = minor_of(works[0]) if package == "torch" else census.version_of(name, works[0])
    summary = SENTENCES["shadowed" if is_shadowed else "older"].format(
        name=name, works=census.describe(name, works), oldest=oldest, package=package
    )
    return [Explanation(kind, name, works, (), summary, fixes=[Fix(SENTENCES["examine"], DOCTOR)])]


def _attributes(message: str, text: str) -> list[str]:
    if found := search("matmul setting", message):
        return [f"{MATMUL_SETTINGS}.{found[1]}"]
    if found := search("setting", message):
        return [found[1]]
    if found := search("module attribute", message):
        return [f"{found[1]}.{found[2]}"]
    if found := search("class attribute", message):
        owner = re.sub(r"[13]d$", "2d", found[1] or found[2])
        owners = [owner, "Module"] if search("in a module", text) else [owner]
        return [f"{each}.{found[3]}" for each in owners]
    return []


def _of_any_owner(census: Census, message: str, context: Context) -> Iterator[Explanation]:
    """Where the message names no module, or a class that is not torch's."""

    def led(lead: str, found: Iterable[Explanation]) -> Iterator[Explanation]:
        return (replace(each, summary=f"{SENTENCES[lead]} {each.summary}") for each in found)

    for name in possible_names(census, message):
        owner = name.rpartition(".")[0]
        if any(each.value.kind == "module" for each in census.spans(owner)):
            history = census.history(name)
            yield from led("no module", _changed(census, "name", name, history, message))
            if owner == "torch":
                stable = _unchanged(census, [("name", name, history)], "", context)
                yield from led("no module", stable)
    for name in possible_members(message):
        yield from led("subclass", _changed(census, "name", name, census.history(name), message))
