"""The answer of `api` on a bare keyword: the names that take it, and on which releases."""

from dataclasses import dataclass

from canitorch.answers.api.arguments import Keyword, keyword_of
from canitorch.core.published import internal
from canitorch.core.text import counted
from canitorch.render.blocks import Blocks, Grid, Line
from canitorch.render.shown import Shown
from canitorch.subjects.names.reading import NameCensus

MOST_NAMES = 12


@dataclass(frozen=True, repr=False)
class KeywordAnswer(Shown):
    keyword: str
    names: list[str]  # all that give it a default on some release, the shortest first
    histories: dict[str, Keyword]  # in the first of those
    releases: list[str]  # on which one of those first names takes it
    census: NameCensus = internal()

    def view(self) -> Blocks:
        yield Line(
            f"{self.keyword}= is a keyword of {counted(len(self.names), 'name')}.", style="strong"
        )
        rows = [
            [name, *(self.census.describe(name, on) for on in (each.releases, each.refused))]
            for name, each in self.histories.items()
        ]
        yield Grid(["name", "taken on", "refused on"], [[[Line(e)] for e in row] for row in rows])
        if more := len(self.names) - len(rows):
            yield Line(f"And {more:,} more, in --json.", style="faint")


def names_taking(census: NameCensus, keyword: str) -> list[str]:
    return sorted(census.names_with_option(keyword), key=len)


def keyword_answer(census: NameCensus, keyword: str) -> KeywordAnswer | None:
    names = names_taking(census, keyword)
    histories = {name: _history(census, name, keyword) for name in names[:MOST_NAMES]}
    taken = census.known.of({torch for each in histories.values() for torch in each.releases})
    return KeywordAnswer(keyword, names, histories, list(taken), census) if names else None


def _history(census: NameCensus, name: str, keyword: str) -> Keyword:
    working = ((torch, each) for torch, each in census.history(name).items() if each.works)
    return keyword_of(keyword, {t: each.arguments for t, each in working if each.arguments})
