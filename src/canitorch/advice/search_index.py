"""What `why` and the site's search box know about each case, as plain JSON."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import Any, TypedDict

from canitorch.advice.clues import CAMEL_HUMP, Messages, messages_of
from canitorch.advice.search_rules import RULES
from canitorch.advice.search_text import exact, stems
from canitorch.advice.sightings import sightings
from canitorch.catalog.model import Case
from canitorch.results.table import Table


class Words(TypedDict):
    case: str
    phrases: list[list[str]]  # the stems of each keyword
    heading: list[str]  # the stems of what names the case
    body: list[str]  # and of the rest of its story


class Index:
    def __init__(self, table: Table) -> None:
        self._cases = table.cases
        self.seen = sightings(table)
        self.messages: list[Messages] = [messages_of(c, self.seen[c.id]) for c in table.cases]

    @cached_property
    def words(self) -> list[Words]:
        """Built on demand, since a traceback does not need it."""
        return [_words_of(case) for case in self._cases]


def search_index(table: Table) -> dict[str, Any]:
    """For `window.canitorchRank(index, text)`."""
    index = Index(table)
    halves = zip(index.messages, index.words, strict=True)
    return {"rules": RULES, "cases": [{**messages, **words} for messages, words in halves]}


def _words_of(case: Case) -> Words:
    heading = _vocabulary([case.id, case.title, *case.meta.keywords, *case.meta.apis])
    story = [case.cause, *case.meta.tags, *(check.summary for check in case.checks)]
    phrases = [stems(exact(keyword)) for keyword in case.meta.keywords]
    return {
        "case": case.id,
        "phrases": [phrase for phrase in phrases if len(phrase) > 1],
        "heading": sorted(heading),
        "body": sorted(_vocabulary(story) - heading),
    }


def _vocabulary(texts: Iterable[str]) -> set[str]:
    """A name counts whole and in its parts."""
    words = " ".join(re.findall(r"\w+", " ".join(texts), re.ASCII))
    return set(stems(" ".join([words, CAMEL_HUMP.sub(" ", words), words.replace("_", "")])))
