"""A file that one release saved and another cannot load or use, by the table of checkpoints."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache

from canitorch.answers.fixes.installing import UserSetup, install_one_of
from canitorch.answers.why.signs.questions import by_torch
from canitorch.answers.why.signs.table import ROWS, Reading, Slots, Values, any_text
from canitorch.core.grouping import grouped
from canitorch.subjects.checkpoints.model import Attempt
from canitorch.subjects.checkpoints.reading import (
    FAMILIES,
    CheckpointCensus,
    Files,
    family_of_file,
    subject_of,
)
from canitorch.subjects.installs.stacks import nearest

NO_ATTRIBUTE = r"'(?P<owner>\w+)' object has no attribute '(?P<attribute>\w+)'"
OF_OTHERS = "Can't get attribute|No module named|has no attribute|file not found"
MANY_KINDS = 10


@dataclass(frozen=True)
class Failure:
    files: Files
    loaded_on: str


@cache
def _failures(table: CheckpointCensus) -> dict[Attempt, list[Failure]]:
    """Of trusted loads. What only weights_only refuses has cases of its own."""
    return grouped(
        (each.best, Failure(files, torch))
        for files in table.alike
        for torch, each in files.loaded.items()
        if each.best.status == "error"
    )


def _where(setup: UserSetup, test: Callable[[Attempt], object]) -> list[Failure]:
    failures = _failures(setup.census.checkpoints)
    return [each for attempt, alike in failures.items() if test(attempt) for each in alike]


def worded(setup: UserSetup, found: Reading) -> Values | None:
    (wording,) = found.sign.patterns()
    return _values(setup, lambda each: re.search(wording, f"{each.place} {each.message}"))


def numpy_2(setup: UserSetup, found: Reading) -> Values | None:
    table, (wording,) = setup.census.checkpoints, found.sign.patterns()
    if not (failures := _where(setup, lambda each: re.search(wording, each.message))):
        return None
    loaders = [t for each in failures for t, on in each.files.loaded.items() if on.best.loads]
    working = next(iter(table.numpy_of(loaders)), "")
    return {
        "failing": table.numpy_of(each.loaded_on for each in failures)[-1],
        "working": working,
        "wanted": working and f"numpy>={working}" + (",<2" if working.startswith("1.") else ""),
    }


def refused(setup: UserSetup, found: Reading) -> Values:
    table, (wording,) = setup.census.checkpoints, found.sign.patterns()
    loaded = (each for files in table.alike for each in files.loaded.items())
    return {"refusing": table.known.of(t for t, each in loaded if wording in each.default.message)}


def no_attribute(_: UserSetup) -> str:
    return NO_ATTRIBUTE


def attribute_questions(setup: UserSetup) -> Iterator[Slots]:
    messages = (each.message for each in _failures(setup.census.checkpoints))
    for each in filter(None, (re.search(NO_ATTRIBUTE, message) for message in messages)):
        owners = _spellings(each["owner"], each["attribute"])
        yield from by_torch(setup, owner=owners, attribute=[each["attribute"]])


def attribute(setup: UserSetup, found: Reading) -> Values | None:
    def fits(attempt: Attempt) -> bool:
        own = re.search(NO_ATTRIBUTE, attempt.message)
        if not own or own["attribute"] != found["attribute"]:
            return False
        return bool({found["owner"], any_text("owner")} & {*_spellings(*own.groups())})

    return _values(setup, fits)


@cache
def _others(table: CheckpointCensus) -> list[Attempt]:
    worded = [r["patterns"][0] for r in ROWS if r.get("values") == "checkpoints.worded"]
    known = "|".join([OF_OTHERS, *(e if isinstance(e, str) else "|".join(e) for e in worded)])
    placed = (each for each in _failures(table) if each.place and ": " in _words(each))
    return [each for each in placed if not re.search(known, each.message)]


def other_files(setup: UserSetup) -> str:
    return _any_of(map(_file, _others(setup.census.checkpoints)))


def other_errors(setup: UserSetup) -> str:
    return _any_of(map(_words, _others(setup.census.checkpoints)))


def _any_of(texts: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(set(texts), reverse=True))) or "(?!)"


def other_questions(setup: UserSetup) -> Iterator[Slots]:
    for error, place in {(_words(a), _file(a)): None for a in _others(setup.census.checkpoints)}:
        yield from by_torch(setup, error=[error], place=[place])


def in_place(setup: UserSetup, found: Reading) -> Values | None:
    others, said = _others(setup.census.checkpoints), (found["error"], found["place"])
    return _values(
        setup, {each for each in others if (_words(each), _file(each)) == said}.__contains__
    )


def _values(setup: UserSetup, is_meant: Callable[[Attempt], object]) -> Values | None:
    """They speak of one kind of file: the one that the fewest other errors get in the way of."""
    table = setup.census.checkpoints
    if not (by_kind := grouped((each.files.kind, each) for each in _where(setup, is_meant))):
        return None
    working = {kind: _working(table, alike) for kind, alike in by_kind.items()}
    kind = max(filter(by_kind.get, table.kinds), key=lambda each: len(working[each]))
    pairs = {(saver, each.loaded_on) for each in by_kind[kind] for saver in each.files.saved_on}
    savers, loaders = map(table.known.of, zip(*pairs, strict=True))
    family, usable = family_of_file(kind), [e for e in setup.stacks if e.torch in working[kind]]
    return {
        family: True,
        "files": f"{FAMILIES[family]} ({subject_of(kind)})"
        if len(by_kind) < MANY_KINDS
        else "Files",
        "savers": savers,
        "loaders": loaders,
        "is_partial": len(pairs) < len(savers) * len(loaders),
        "working": table.known.of(working[kind]),
        "nearest": install_one_of(
            nearest(usable, setup.torch if setup.torch in loaders else loaders[-1])
        ),
        "works_nowhere": not usable,
    }


def _words(attempt: Attempt) -> str:
    """Its start, up to the first part that belongs to one file."""
    return re.split(r"\d|[(\[]", attempt.message, maxsplit=1)[0][:80].strip()


def _file(attempt: Attempt) -> str:
    return attempt.place.rpartition("/")[2].removesuffix(".py")


def _spellings(owner: str, attribute: str) -> list[str]:
    """A private attribute may be missing from any subclass, and a 2d layer's from its siblings."""
    if attribute.startswith("_"):
        return [any_text("owner")]
    return [owner, *(owner.replace("2d", each) for each in ("1d", "3d"))]


def _working(table: CheckpointCensus, failures: list[Failure]) -> list[str]:
    rows = list({id(each.files): each.files.loaded for each in failures}.values())
    return [t for t in table.releases if all(t in r and r[t].best.status == "ok" for r in rows)]
