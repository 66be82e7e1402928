"""Turns a case's signatures and recorded messages into what a paste is searched for."""

import re
from collections.abc import Iterator, Sequence
from typing import NotRequired, TypedDict

from canitorch.advice.search_rules import CRASH_WORDS, PLUMBING
from canitorch.advice.search_text import exact, is_generic, loose, without_type
from canitorch.advice.sightings import Sighting
from canitorch.catalog.model import Case, matches

STAR = "QanyQ"  # a word, so that it survives `exact`
# A source file or a folder, and what the probe left out of a message.
PLACE = re.compile(
    r"""(?<![^\s"'(])(?:[^\s"'(/]*/){2}[^\s"')]*"""
    r"|(?<![\w./-])[\w./-]*\.(?:cpp|h|cu)\b|\(\w+ at \S+\)|\b(?:0x|tmp)\.\.\."
)
NOT_PASTED = re.compile(r"(?:AssertionError: )?assert |timed out|Failed: ")
CODE_LIKE = re.compile(r"[a-z0-9]_[a-z0-9]|[a-z][A-Z]|[a-z][0-9]d")
CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
FEWEST_WORDS = 3


class Clue(TypedDict):
    pieces: list[str]  # loose, or exact if it is weak
    weak: NotRequired[bool]  # it needs one of its case's terms nearby, or to be the whole paste
    warning: NotRequired[bool]


class Messages(TypedDict):
    case: str
    clues: list[Clue]
    messages: list[str]  # whole, exact, and without their type
    terms: list[str]  # functions and names that set the case apart, in lower case


def messages_of(case: Case, seen: Sequence[Sighting]) -> Messages:
    clues = list(_signature_clues(case, seen))
    whole = set()
    for each in seen:
        is_known = bool(each.reported) or case.knows(each.message)
        # A check may set off a warning that has nothing to do with its case.
        if is_known or not each.is_warning:
            clues.append(_clue(pieces_of(each.message), is_known, each.is_warning))
            whole.add(without_type(exact(each.message)))
    return {
        "case": case.id,
        "clues": list({repr(clue): clue for clue in clues if clue["pieces"]}.values()),
        "messages": sorted(whole - {" "}),
        "terms": _terms(case, seen),
    }


def pieces_of(message: str) -> list[str]:
    """A recorded message in exact form, cut where it names a path or an address."""
    return _cut(PLACE.sub(f" {STAR} ", message))


def _cut(text: str) -> list[str]:
    return [piece.strip("_") for piece in exact(text).split(STAR) if piece.strip("_ ")]


def _signature_clues(case: Case, seen: Sequence[Sighting]) -> Iterator[Clue]:
    for signature in case.meta.signatures:
        if signature.startswith("killed by "):
            yield from _crash_clues(signature)
        elif not NOT_PASTED.match(signature):
            kinds = {each.is_warning for each in seen if matches(signature, each.message)}
            # A signature may begin or end inside a word, though not inside a number.
            start, end = ("" if each.isdigit() else "*" for each in (signature[0], signature[-1]))
            sized = signature.replace("[*]", "[0]")  # this star stands for sizes, and no more
            pieces = _cut(f"{start}{sized}{end}".replace("*", STAR))
            is_warning = all(kinds) if kinds else "deprecated" in signature
            yield _clue(pieces, True, is_warning)


def _crash_clues(signature: str) -> Iterator[Clue]:
    for signal, wordings in CRASH_WORDS.items():
        if matches(signature, f"killed by {signal}"):
            yield from (Clue(pieces=[exact(each)], weak=True) for each in [signal, *wordings])


def _clue(pieces: list[str], is_known: bool, is_warning: bool) -> Clue:
    untyped = _untyped(pieces)
    words = loose(f" {' '.join(' '.join(untyped).split())} ")
    clue: Clue
    if len(words.split()) < FEWEST_WORDS:
        clue = {"pieces": pieces, "weak": True}
    elif is_generic(words) or not is_known:
        clue = {"pieces": untyped, "weak": True}
    else:
        clue = {"pieces": [piece for piece in map(loose, untyped) if piece.strip()]}
    if is_warning:
        clue["warning"] = True
    return clue


def _untyped(pieces: list[str]) -> list[str]:
    """An exception's type drifts between releases, and people leave it out."""
    if not pieces:
        return []
    typed = f" {pieces[0].lstrip()}"
    rest = without_type(typed)
    return pieces if rest == typed else [each for each in [rest, *pieces[1:]] if each.strip()]


def _terms(case: Case, seen: Sequence[Sighting]) -> list[str]:
    """The innermost frames, and the names from the code that the title and keywords give."""
    code = "\n".join([case.helpers, *(check.source for check in case.repros)])
    called = set(re.findall(r"\.(\w+)[(),]", code))
    names = {frame.rpartition(":")[2] for each in seen for frame in each.frames}
    names |= called.intersection(re.findall(r"\w+", case.title))
    named = re.findall(r"\w+", " ".join([case.title, *case.meta.keywords]))
    names.update(filter(CODE_LIKE.search, named))
    telling = set(exact(" ".join(names)).split()) - PLUMBING
    # EmbeddingBag is also embedding_bag, and max_pool1d also MaxPool1d.
    spellings = {s for n in telling for s in (n, CAMEL_HUMP.sub("_", n), n.replace("_", ""))}
    return sorted({f" {each.lower()} " for each in spellings if len(each) > 2})
