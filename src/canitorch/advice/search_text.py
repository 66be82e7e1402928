"""The forms in which a paste and the known messages are compared. `ranking.js` has the same."""

import re
from collections.abc import Sequence

from canitorch.advice.search_rules import RULES

LIMITS = RULES["limits"]
_REWRITES = [(re.compile(pattern, re.ASCII), new) for pattern, new in RULES["rewrites"]]
_STOP_WORDS = frozenset(RULES["stop_words"])
_MARKER = re.compile(RULES["marker"])
_DIGITS = re.compile("[0-9]+")
_SUFFIX = re.compile(RULES["suffix"])


def excerpt(text: str) -> str:
    """All of a short text. Of a long one, its ends and what surrounds each distinct error."""
    if len(text) <= LIMITS["whole"]:
        return text
    places: dict[str, int] = {}
    for found in _MARKER.finditer(text):
        places.setdefault(_DIGITS.sub("", found[0]), found.start())
    starts, half = list(places.values()), LIMITS["passages"] // 2
    passages = [
        text[max(0, start - LIMITS["before"]) : start + LIMITS["after"]]
        for start in starts[:half] + starts[half:][-half:]
    ]
    return "\n".join([text[: LIMITS["ends"]], *passages, text[-LIMITS["ends"] :]])


def exact(text: str) -> str:
    """Words and numbers alone, with a space around each."""
    text = f" {text} "
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return text


def loose(exact_text: str) -> str:
    return re.sub(RULES["number"], "", exact_text).lower()


def without_type(exact_text: str) -> str:
    return re.sub(RULES["exception_type"], "", exact_text, count=1)


def is_generic(loose_message: str) -> bool:
    return bool(re.search(RULES["generic"], loose_message))


def stems(exact_text: str) -> list[str]:
    """The distinct words that carry meaning, without their endings."""
    words = re.sub(RULES["crash"], "crash", exact_text.lower().replace("_", " ")).split()
    stemmed = [_SUFFIX.sub("", word) for word in words if word not in _STOP_WORDS]
    return list(dict.fromkeys(RULES["synonyms"].get(stem, stem) for stem in stemmed))


def find(pieces: Sequence[str], text: str) -> int:
    """Where the pieces first occur in order and close together, or -1."""
    start = text.find(pieces[0])
    while start >= 0 and not _follow(pieces, text, start):
        start = text.find(pieces[0], start + 1)
    return start


def _follow(pieces: Sequence[str], text: str, position: int) -> bool:
    for piece in pieces:
        position = text.find(piece, position, position + LIMITS["gap"] + len(piece))
        if position < 0:
            return False
        position += len(piece.rstrip())  # the next piece may begin with the same space
    return True
