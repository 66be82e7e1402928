"""The forms in which a paste and the known messages are compared. `paste.js` has the same."""

import re
from collections.abc import Sequence
from pathlib import Path

from canitorch.core.text import without_accents
from canitorch.core.yaml_text import own_table

RULES = own_table(Path(__file__).with_name("rules.yaml"))
RULES |= {name: "|".join(RULES[name]) for name in ("failure", "generic", "common")}
LIMITS = RULES["limits"]
_REWRITES = [(re.compile(pattern, re.ASCII), new) for pattern, new in RULES["rewrites"]]
_TO_PLAIN = [(re.compile(pattern, re.ASCII), new) for pattern, new in RULES["to_plain"]]
_STOP_WORDS = frozenset(RULES["stop_words"])
_SUFFIX = re.compile(RULES["suffix"])


def exact(text: str) -> str:
    """Words and numbers alone, with a space around each."""
    text = f" {without_accents(text)} "
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return text


def plain(text: str) -> str:
    for pattern, replacement in _TO_PLAIN:
        text = pattern.sub(replacement, text)
    return text.strip()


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
