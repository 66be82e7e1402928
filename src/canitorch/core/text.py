"""Makes text from scripts, results and indexes safe to print."""

import logging
import re
import sys
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

ESCAPE_SEQUENCE = re.compile(r"\x1b(?:\[[0-?]{0,64}[ -/]{0,8}[@-~]|\][^\x07\x1b]{0,2048}\x07)")
CONTROL_CHARACTER = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)
ACCENT = re.compile("[\u0300-\u036f]")
NOTICES = logging.getLogger("canitorch")
CREDENTIALS = re.compile(r"(?<=://)[^/\s]{1,2048}@")


def printable(text: str) -> str:
    """Without colours or control characters; line ends and tabs stay."""
    return CONTROL_CHARACTER.sub("", ESCAPE_SEQUENCE.sub("", text))


@cache
def notice(text: str) -> None:
    """A remark beside the answer, made once. The command prints it, and a library's caller may."""
    NOTICES.info(printable(text))


@contextmanager
def notices_printed() -> Iterator[None]:
    handler, level = _ToStandardError(), NOTICES.level
    NOTICES.addHandler(handler)
    NOTICES.setLevel(logging.INFO)
    try:
        yield
    finally:
        NOTICES.removeHandler(handler)
        NOTICES.setLevel(level)


class _ToStandardError(logging.Handler):
    """Whichever that is at the time: a spinner puts its own in place."""

    def emit(self, record: logging.LogRecord) -> None:
        print(record.getMessage(), file=sys.stderr)


def without_accents(text: str) -> str:
    return text if text.isascii() else ACCENT.sub("", unicodedata.normalize("NFKD", text))


def without_credentials(text: str) -> str:
    return CREDENTIALS.sub("****@", text)


def shortened(text: str, limit: int) -> str:
    """Its first line, with a mark where that is cut."""
    line = text.partition("\n")[0]
    return line if len(line) <= limit else f"{line[:limit]}..."


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def gigabytes(size: float) -> str:
    return f"{size / 1e9:.1f} GB"
