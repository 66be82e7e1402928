"""The ways in which people, pip and torch itself write a release. No other module reads them."""

import re

PACKAGE = re.compile(r"^\s*(?:py)?torch\s*(?:==(?=[\w.+]+\s*$))?(?=[\dv<>=!~])", re.IGNORECASE)
# What follows the number says which of PyTorch's own builds it is, and changes no release.
OF_A_BUILD = r"(?:\.post\d+)?(?:\+cpu|\+cu\d+)?"
TYPED = re.compile(rf"v?(\d+(?:\.\d+){{1,2}}){OF_A_BUILD}")
OFFICIAL = re.compile(rf"(\d+\.\d+\.\d+){OF_A_BUILD}")


def official_release(build: str) -> str | None:
    """2.1.0 for 2.1.0+cu121, and None for a nightly or somebody's own build."""
    found = OFFICIAL.fullmatch(build)
    return found[1] if found else None


def terms_of(selector: str) -> list[str]:
    """Of `torch >= 1.8, <2` or `v1.0.1.post2,latest`: each bound, number or word, spelt plainly."""
    joined = re.sub(r"([<>=!~])\s+", r"\1", PACKAGE.sub("", selector))
    return [_plain(each) for each in joined.replace(",", " ").split()]


def _plain(term: str) -> str:
    number = term.lstrip("<>=!~")
    found = TYPED.fullmatch(number)
    return term.removesuffix(number) + found[1] if found else term


def names_a_release(text: str) -> bool:
    """As opposed to a function or a folder. The matrix need not have that release."""
    return bool(re.fullmatch(r"v?\d+(\.\d+)+[\w.+]*|latest", " ".join(terms_of(text))))
