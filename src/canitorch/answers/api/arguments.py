"""The arguments that a function or a class takes on each release."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import starmap

from canitorch.answers.api.dtypes import Ranges
from canitorch.core.grouping import grouped
from canitorch.core.published import published
from canitorch.render.blocks import GAP, Blocks, Grid, Line
from canitorch.subjects.names.resolving import UNKNOWN_DEFAULT, Signatures

DEFAULT_IN_WORDS = {None: "required", UNKNOWN_DEFAULT: "not known"}


@dataclass(frozen=True)
class Default:
    default: str | None
    releases: list[str]


@dataclass(frozen=True)
class Keyword:
    name: str
    releases: list[str]  # on which it is taken
    refused: list[str]
    defaults: list[Default]

    @published
    def default_changed(self) -> bool:
        return sum(each.default != UNKNOWN_DEFAULT for each in self.defaults) > 1


@dataclass(frozen=True)
class Overloads:
    signatures: list[str]
    releases: list[str]


@dataclass(frozen=True)
class Arguments:
    unknown: list[str]  # the releases with no signature
    any_keyword: list[str]  # those with an open one
    signatures: list[Overloads]
    keywords: list[Keyword]

    def view(self, ranges: Ranges) -> Blocks:
        if self.keywords:
            rows = [
                [[Line(each.name)], [Line(ranges(each.releases))], list(_defaults(each, ranges))]
                for each in self.keywords
            ]
            yield from (GAP, Grid(["argument", "taken on", "default"], rows))
        if self.any_keyword:
            yield Line(f"It may take other keywords on {ranges(self.any_keyword)}.")
        if self.unknown:
            yield Line(f"Its arguments are not known on {ranges(self.unknown)}.")


def arguments_of(by_release: Mapping[str, Signatures | None]) -> Arguments:
    known = {torch: each for torch, each in by_release.items() if each}
    keywords = dict.fromkeys(word for each in reversed(known.values()) for word in each.defaults)
    alike = grouped((each.signatures, torch) for torch, each in known.items())
    return Arguments(
        unknown=[torch for torch in by_release if torch not in known],
        any_keyword=[torch for torch, each in known.items() if each.takes_any_keyword],
        signatures=[Overloads(list(map(", ".join, each)), on) for each, on in alike.items()],
        keywords=[keyword_of(each, known) for each in keywords],
    )


def keyword_of(name: str, known: Mapping[str, Signatures]) -> Keyword:
    taken = [torch for torch, each in known.items() if each.accepts(name)]
    refused = [torch for torch, each in known.items() if each.accepts(name) is False]
    defaults = grouped((known[torch].defaults[name], torch) for torch in taken)
    return Keyword(name, taken, refused, list(starmap(Default, defaults.items())))


def _defaults(keyword: Keyword, ranges: Ranges) -> Iterator[Line]:
    for each in keyword.defaults:
        where = f" on {ranges(each.releases)}" if len(keyword.defaults) > 1 else ""
        told = DEFAULT_IN_WORDS.get(each.default, each.default)
        yield Line(f"{told}{where}", style="strong" if keyword.default_changed else "")
