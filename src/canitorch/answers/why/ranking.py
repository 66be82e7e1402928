"""Ranks cases for a paste or a few words. `site/static/why/ranking.js` is this file's twin."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from canitorch.answers.why.index import MessagePattern, Messages
from canitorch.answers.why.matching import (
    LIMITS,
    RULES,
    exact,
    find,
    is_generic,
    loose,
    stems,
    without_type,
)
from canitorch.answers.why.words import rank_by_words
from canitorch.subjects.cases.loading import Parts

Evidence = Literal["message", "generic-message", "warning", "fragment", "words"]
DOUBTS, SCORES = RULES["doubts"], RULES["scores"]


@dataclass(frozen=True)
class Hit:
    case: str
    by: Evidence
    score: int
    pattern: MessagePattern | None = None
    terms: int = 0  # of its case's, near the message
    doubt: str | None = None
    is_weak: bool = False  # the message alone fits, so no release is blamed


class Query:
    def __init__(self, excerpt: str) -> None:
        self.excerpt = excerpt
        self.exact = exact(self.excerpt)
        self.loose = loose(self.exact)
        self.message = without_type(self.exact)
        self.has_failure = bool(re.search(RULES["failure"], self.exact))
        *before, self.question = re.split(RULES["exception"], self.excerpt)
        self.names_an_exception = bool(before)
        self.is_short = self.exact.count(" ") <= LIMITS["query"] + 1


@dataclass(frozen=True)
class Ranking:
    hits: list[Hit]  # best first
    near: list[str]  # other cases that hold some of the words, best first


def rank(index: Parts, query: Query) -> Ranking:
    """A known warning does not explain an unknown error beside it."""
    if re.search(RULES["no checkpoint"], query.exact):
        return Ranking([], [])
    hits = by_message(index("messages"), query)
    if hits and query.has_failure and hits[0].by == "warning":
        hits = []
    is_vague = is_generic(loose(query.message))
    if not hits and not is_vague:
        hits = _by_fragment(index("messages"), query)
    is_question = query.is_short and not (query.names_an_exception and (hits or is_vague))
    worded = rank_by_words(index("words"), query.question) if is_question else []
    if not (hits or query.has_failure):
        sure = [each for each in worded if each.is_sure and (each.has_keyword or not is_vague)]
        hits = [Hit(each.case, "words", each.score) for each in sure]
    hits = _judged(index("messages"), hits[: LIMITS["matches"]], query)
    found = {hit.case for hit in hits}
    least = LIMITS["share to be near"] if len(query.exact.split()) > LIMITS["few words"] else 0
    near = (each for each in worded if each.share >= least)
    return Ranking(hits, [e.case for e in near if e.case not in found and not query.has_failure])


def by_message(cases: Sequence[Messages], query: Query) -> list[Hit]:
    hits = [hit for entry in cases for hit in _best_first(_message_hits(entry, query))[:1]]
    return _best_first(hits)


def _message_hits(entry: Messages, query: Query) -> list[Hit]:
    is_whole = query.message in entry["messages"]
    hits = []
    for pattern in entry["patterns"]:
        text = query.exact if pattern.get("weak") else query.loose
        if (start := find(pattern["pieces"], text)) < 0:
            continue
        terms = _terms_near(entry, pattern, text, start)
        if terms or is_whole or not pattern.get("weak"):
            score = sum(map(len, pattern["pieces"])) + SCORES["term"] * terms
            if is_whole:
                score += SCORES["whole message"]
            hits.append(Hit(entry["case"], _evidence(pattern), score, pattern, terms))
    return hits


def _evidence(pattern: MessagePattern) -> Evidence:
    if pattern.get("warning"):
        return "warning"
    return "generic-message" if pattern.get("weak") else "message"


def _terms_near(entry: Messages, pattern: MessagePattern, text: str, start: int) -> int:
    context = text[max(0, start - LIMITS["before"]) : start + LIMITS["after"]].lower()
    own = f" {' '.join(pattern['pieces'])} ".lower()
    return sum(term in context and term not in own for term in entry["terms"])


def _by_fragment(cases: Sequence[Messages], query: Query) -> list[Hit]:
    """For a message that was cut short."""
    fragment = loose(exact(query.question) if query.names_an_exception else query.message)
    if not 4 <= len(fragment.split()) <= LIMITS["query"] or len(stems(fragment)) < 2:
        return []

    def holds(piece: str) -> bool:
        # After an exception's name, a message that starts otherwise is another message.
        padded = f" {piece.strip()} "
        return padded.startswith(fragment) if query.has_failure else fragment in padded

    hits = []
    for entry in cases:
        strong = [pattern for pattern in entry["patterns"] if not pattern.get("weak")]
        if holders := [pattern for pattern in strong if any(map(holds, pattern["pieces"]))]:
            hits.append(Hit(entry["case"], "fragment", len(holders), holders[0]))
    return _best_first(hits) if len(hits) <= LIMITS["rare"] else []


def _judged(cases: Sequence[Messages], hits: Sequence[Hit], query: Query) -> list[Hit]:
    """Where the traceback ends in some of the cases' code, the other cases are left out."""
    function, names = _innermost_torch_function(query), {e["case"]: e["names"] for e in cases}
    sought = function.replace("_", "").lower()
    errors = [hit for hit in hits if hit.by != "warning"]
    elsewhere = [hit for hit in errors if sought not in names[hit.case]]

    def judged(hit: Hit) -> Hit:
        if hit in elsewhere:
            return replace(hit, doubt=DOUBTS["elsewhere"].format(function=function), is_weak=True)
        if _is_common(hit):
            return replace(hit, doubt=DOUBTS["generic-message"], is_weak=True)
        return replace(hit, doubt=DOUBTS.get(hit.by))

    return [judged(hit) for hit in hits if elsewhere == errors or hit not in elsewhere]


def _innermost_torch_function(query: Query) -> str:
    """Where the last traceback ends, if that is in torch and says more than `forward` does."""
    frames = re.findall(RULES["frame"], query.excerpt)
    if not frames or not re.search(RULES["in_torch"], frames[-1][0]):
        return ""
    name: str = frames[-1][1].rpartition(".")[2].strip("_")
    return name if name.isidentifier() and name not in RULES["plumbing"] else ""


def _is_common(hit: Hit) -> bool:
    """Any code may give the message, and nothing else in the paste is the case's."""
    message = loose(" ".join(hit.pattern["pieces"])) if hit.pattern else ""
    is_common = hit.by == "generic-message" or re.search(RULES["common"], message)
    return bool(is_common and not hit.terms)


def _best_first(hits: Sequence[Hit]) -> list[Hit]:
    return sorted(hits, key=lambda hit: (hit.by == "warning", -hit.score))
