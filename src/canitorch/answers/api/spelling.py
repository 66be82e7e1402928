"""Reads a name as people type it. The site's spelling.js applies the same table."""

import re
from pathlib import Path

from canitorch.core.text import without_accents
from canitorch.core.yaml_text import own_table

SPELLINGS = own_table(Path(__file__).with_name("spellings.yaml"))
MAX_NAME = 200


def is_name(text: str) -> bool:
    return len(text) <= MAX_NAME and bool(re.fullmatch(r"\w+(\.\w+)*", text, re.ASCII))


def forms_of(written: str) -> list[str]:
    """The names that it may stand for, the likeliest first. Empty if it is no name."""
    text = " ".join(without_accents(written[: 2 * MAX_NAME]).split())
    for pattern in SPELLINGS["rewrites"]:
        if found := re.match(pattern, text):
            text = ".".join(found.groups())
    words = SPELLINGS["phrases"].get(text.lower(), text).split()
    capitalised = [word[0].upper() + word[1:] for word in words]
    joined = ["_".join(words), ".".join(words), *(["".join(capitalised)] if words[1:] else [])]
    return [_in_full(each) for each in dict.fromkeys(joined) if is_name(each)]


def keywords_in(written: str) -> list[str]:
    """Of `weights_only=`, or of a whole call."""
    return re.findall(SPELLINGS["keyword"], written[: 2 * MAX_NAME].strip(), re.ASCII)


def _in_full(name: str) -> str:
    *owners, last = name.split(".")
    owners[:1] = [SPELLINGS["modules"].get(first, first) for first in owners[:1]]
    return ".".join([*owners, SPELLINGS["short"].get(last.lower(), last)])
