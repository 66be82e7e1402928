"""What `why` and the site's search box know about each case, as plain JSON."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NotRequired, TypedDict

from canitorch.advice.search_rules import CRASH_WORDS, RULES
from canitorch.advice.search_text import exact, is_generic, loose, stems, without_type
from canitorch.advice.sightings import Sighting, sightings
from canitorch.catalog.model import Case, matches
from canitorch.results.table import Table

STAR = "QanyQ"  # a word, so that it survives `exact`
PLACE = re.compile(
    r"""(?<![^\s"'(])[^\s"'()]{0,200}\w/[\w.-]{1,99}[./]\w[^\s"'()]{0,200}|\.\.\./\S*|\w{0,3}\.\.\."""
)
NOT_PASTED = re.compile(r"(?:AssertionError: )?assert |timed out|killed by |Failed: ")
CODE_LIKE = re.compile(r"[a-z0-9]_[a-z0-9]|[a-z][A-Z]|[a-z][0-9]d")
CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
# Frames and names that most tracebacks hold, whatever went wrong.
PLUMBING = frozenset(
    """forward backward call call_impl init getattr wrapper wrapped inner apply engine_run_backward
    run_backward decorate_context module tensor torch nn functional linear conv_forward reraise
    requires_grad no_grad loss step grad data float long size""".split()
)
FEWEST_WORDS = 3


class Clue(TypedDict):
    pieces: list[str]  # loose, or exact if it is weak
    weak: NotRequired[bool]  # it needs one of its case's terms nearby
    warning: NotRequired[bool]


class Entry(TypedDict):
    case: str
    clues: list[Clue]
    messages: list[str]  # exact, and without their type
    terms: list[str]  # loose: functions and names that set the case apart
    phrases: list[list[str]]  # the stems of each keyword
    heading: list[str]  # the stems of what names the case
    body: list[str]  # and of the rest of its story


def search_index(table: Table) -> dict[str, Any]:
    return {"rules": RULES, "cases": entries(table.cases, sightings(table))}


def entries(cases: Sequence[Case], seen: Mapping[str, Sequence[Sighting]]) -> list[Entry]:
    return [_entry(case, seen[case.id]) for case in cases]


def pieces_of(message: str) -> list[str]:
    """A recorded message in exact form, cut where it names a path or an address."""
    return _cut(exact(PLACE.sub(f" {STAR} ", message)))


def _entry(case: Case, seen: Sequence[Sighting]) -> Entry:
    names = [case.id, case.title, *case.meta.keywords, *case.meta.apis]
    heading = _vocabulary(names)
    story = [case.cause, *case.meta.tags, *(check.summary for check in case.checks)]
    clues = [*_signature_clues(case, seen), *_message_clues(case, seen)]
    messages = {without_type(exact(each.message)) for each in seen if _is_its_own(case, each)}
    phrases = [stems(exact(keyword)) for keyword in case.meta.keywords]
    return {
        "case": case.id,
        "clues": list({repr(clue): clue for clue in clues if clue["pieces"]}.values()),
        "messages": sorted(messages - {" "}),
        "terms": _terms(case, seen),
        "phrases": [phrase for phrase in phrases if len(phrase) > 1],
        "heading": sorted(heading),
        "body": sorted(_vocabulary(story) - heading),
    }


def _is_its_own(case: Case, sighting: Sighting) -> bool:
    """A check may set off a warning that has nothing to do with its case."""
    return not sighting.is_warning or case.knows(sighting.message)


def _signature_clues(case: Case, seen: Sequence[Sighting]) -> Iterator[Clue]:
    for signature in case.meta.signatures:
        if signature.startswith("killed by "):
            for signal, wordings in CRASH_WORDS.items():
                if matches(signature, f"killed by {signal}"):
                    yield from ({"pieces": [exact(w)], "weak": True} for w in [signal, *wordings])
        elif not NOT_PASTED.match(signature):
            kinds = {each.is_warning for each in seen if matches(signature, each.message)}
            # A signature may begin or end inside a word.
            pieces = _cut(exact(f"{STAR}{signature.replace('*', STAR)}{STAR}"))
            yield _clue(_whole_numbers(pieces), is_known=True, is_warning=kinds == {True})


def _whole_numbers(pieces: list[str]) -> list[str]:
    """A number at either end of a signature is a word of its own, which `loose` then drops."""
    return [re.sub(r"^(?=\d+ )|(?<= \d)$|(?<= \d\d)$", " ", piece) for piece in pieces]


def _message_clues(case: Case, seen: Sequence[Sighting]) -> Iterator[Clue]:
    for each in seen:
        is_known = bool(each.reported) or case.knows(each.message)
        yield _clue(pieces_of(each.message), is_known, each.is_warning)


def _clue(pieces: list[str], is_known: bool, is_warning: bool) -> Clue:
    # An exception's type drifts between releases, and people leave it out.
    untyped = [without_type(f" {pieces[0].lstrip()}"), *pieces[1:]] if pieces else []
    if untyped and untyped[0].strip() == pieces[0].strip():
        untyped = pieces
    words = " " + " ".join(" ".join(untyped).split()) + " "
    clue: Clue
    if len(loose(words).split()) < FEWEST_WORDS:
        clue = {"pieces": pieces, "weak": True}
    elif is_generic(words) or not is_known:
        clue = {"pieces": untyped, "weak": True}
    else:
        clue = {"pieces": [loose(piece) for piece in untyped]}
    clue["pieces"] = [piece for piece in clue["pieces"] if piece.strip()]
    if is_warning:
        clue["warning"] = True
    return clue


def _cut(exact_text: str) -> list[str]:
    return [piece for piece in exact_text.split(STAR) if piece.strip()]


def _terms(case: Case, seen: Sequence[Sighting]) -> list[str]:
    """The innermost frames, and the names from the code that the title and keywords repeat."""
    code = "\n".join([case.helpers, *(check.source for check in case.repros)])
    called = set(exact(" ".join(re.findall(r"\.(\w+)[(),]", code))).split())
    names = {frame.rpartition(":")[2] for each in seen for frame in each.frames}
    names |= called.intersection(exact(case.title).split())
    named = exact(" ".join([case.title, *case.meta.keywords])).split()
    names.update(word for word in named if CODE_LIKE.search(word))
    spellings = {loose(exact(each)).strip() for name in names for each in _spellings(name)}
    return sorted(f" {term} " for term in spellings - PLUMBING if len(term) > 2)


def _spellings(name: str) -> set[str]:
    """EmbeddingBag is also embedding_bag, and max_pool1d also MaxPool1d."""
    return (
        {name, CAMEL_HUMP.sub("_", name), name.replace("_", "")} if name not in PLUMBING else set()
    )


def _vocabulary(texts: Iterable[str]) -> set[str]:
    words = exact(" ".join(texts))
    return set(stems(" ".join([words, CAMEL_HUMP.sub(" ", words), words.replace("_", "")])))
