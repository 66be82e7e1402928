"""The names and keywords that come and go, for the pages of upgrades and of each release."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from operator import attrgetter

from canitorch.answers.census import Census
from canitorch.core.grouping import Numbered
from canitorch.core.published import Json
from canitorch.core.releases import Span
from canitorch.site.census.parts import Histories
from canitorch.subjects.names.reading import UNMEASURED_NAME
from canitorch.subjects.names.resolving import Name

KEYWORD_CHANGES: dict[object, str] = {
    (True, False): "keywords-removed",
    (False, True): "keywords-added",
}
News = dict[str, dict[str, list[str]]]  # by release and heading


class KeywordHistories:
    """Of the public names of every package."""

    def __init__(self, census: Census) -> None:
        self._columns = [*census.known, *census.other_builds("cpu")]
        self.classes: set[str] = set()
        # By name, each keyword that one build takes and another surely refuses.
        self.changed: dict[str, dict[str, list[Span[bool | None]]]] = defaultdict(dict)
        for package in census.names.packages:
            for name in census.names.public_names(package):
                self._add(name, census.names.spans(name))

    def data(self) -> Json:
        values = Histories[bool | None](lambda each: each)

        def history(spans: Sequence[Span[bool | None]]) -> list[tuple[int, int]]:
            by_build = {torch: span.value for span in spans for torch in span.releases}
            return values.history(list(map(by_build.get, self._columns)))

        names = {n: {k: history(s) for k, s in own.items()} for n, own in self.changed.items()}
        return {"columns": self._columns, "names": names, "values": values.values}

    def _add(self, name: str, spans: Sequence[Span[Name]]) -> None:
        known = [(s.releases, s.value.arguments) for s in spans if s.value.arguments]
        if any(span.value.kind == "class" for span in spans):
            self.classes.add(name)
        for keyword in dict.fromkeys(word for _, each in known for word in each.defaults):
            if any(each.accepts(keyword) is False for _, each in known):
                self.changed[name][keyword] = [Span(on, e.accepts(keyword)) for on, e in known]


class NameChanges:
    def __init__(self, census: Census) -> None:
        self._census = census
        self._columns = [*census.known, *census.other_builds("cpu")]
        listed = sorted({*census.names.public_names(), *census.operators.names("cpu")})
        self._spans = {name: census.names.spans(name) for name in listed}
        # Without the builds outside the matrix. Most names share their runs of builds.
        self._releases = cache(lambda builds: [each for each in builds if each in census.known])

    def states(self) -> Json:
        values, histories = Histories[Name](attrgetter("state")), Numbered[object]()
        names = {}
        for name, spans in self._spans.items():
            by_build = dict.fromkeys(self._columns, UNMEASURED_NAME)
            for span in spans:
                by_build |= dict.fromkeys(span.releases, span.value)
            names[name] = histories.number(tuple(values.history(list(by_build.values()))))
        return {
            "columns": self._columns,
            "names": names,
            "histories": histories.values,
            "values": values.values,
        }

    def modules(self) -> list[str]:
        return [n for n, own in self._spans.items() if any(s.value.kind == "module" for s in own)]

    def news(self, keywords: KeywordHistories) -> News:
        """Of each release, against the one that was measured before it."""
        releases = self._census.names.releases
        news: News = {torch: defaultdict(list) for torch in releases[1:]}
        for name, spans in self._spans.items():
            for before, after in pairwise(each for each in spans if self._releases(each.releases)):
                if heading := _change(before.value, after.value):
                    news[self._releases(after.releases)[0]][heading].append(name)
        news = {t: {h: _outermost(names) for h, names in own.items()} for t, own in news.items()}
        for name in self._spans:
            for keyword, history in keywords.changed.get(name, {}).items():
                takes = {torch: span.value for span in history for torch in span.releases}
                for old, new in pairwise(releases):
                    if heading := KEYWORD_CHANGES.get((takes.get(old), takes.get(new))):
                        news[new].setdefault(heading, []).append(f"{name}({keyword}=)")
        return news


def _outermost(names: Sequence[str]) -> list[str]:
    """A class or a module stands for its members."""
    listed = set(names)
    return [
        name
        for name in names
        if listed.isdisjoint(name[:at] for at, mark in enumerate(name) if mark == ".")
    ]


def _change(before: Name, after: Name) -> str | None:
    if before.works and after.gone:
        return "names-removed"
    if before.gone and after.works:
        return "names-added"
    is_new = before.works and after.works and before.state is not after.state
    return "names-deprecated" if is_new and after.state == "deprecated" else None
