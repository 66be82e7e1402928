"""From a paste to its cases, with what each means for the user's release."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from canitorch.advice.clues import pieces_of
from canitorch.advice.paste import error_messages, stated_versions
from canitorch.advice.ranking import Evidence, Hit, Query, by_message, rank
from canitorch.advice.search_index import Index
from canitorch.advice.search_text import exact, find, loose, without_type
from canitorch.advice.sightings import Sighting
from canitorch.advice.workarounds import Workaround, pick, workarounds_of
from canitorch.catalog.model import Case
from canitorch.errors import BadInput
from canitorch.matrix.selectors import select_release
from canitorch.project import Project
from canitorch.results.status import FAILING
from canitorch.results.table import Table

if TYPE_CHECKING:
    from canitorch.advice.census_errors import Explanation

MAX_MATCHES = 5


@dataclass(frozen=True)
class Match:
    case: Case
    by: Evidence
    wordings: list[Sighting]  # the known messages that read as the paste does
    workarounds: list[Workaround]
    picked: Workaround | None


@dataclass(frozen=True)
class Answer:
    matches: list[Match]
    explanation: "Explanation | None"  # from the census
    warnings: list[Case]  # cases of warnings in a text whose error fits none
    release: str | None  # the user's
    stated: list[str]  # the versions in the text, unless a release was asked for

    @property
    def is_found(self) -> bool:
        return bool(self.matches or self.explanation)


class Why:
    def __init__(self, project: Project, table: Table) -> None:
        self._project = project
        self._table = table
        self._cases = {case.id: case for case in table.cases}
        self._index = Index(table)

    def answer(self, text: str, release: str | None = None) -> Answer:
        query = Query(text)
        hits = rank(self._index, query)[:MAX_MATCHES]
        known = (each.message for seen in self._index.seen.values() for each in seen)
        stated = [] if release else stated_versions(query.excerpt, known)
        release = release or self._only_release(stated)
        is_settled = bool(hits) and hits[0].by in ("message", "warning", "words")
        unheeded = [] if hits else by_message(self._index.messages, query)
        return Answer(
            matches=[self._match(hit, query, release) for hit in hits],
            explanation=None if is_settled else self._from_census(query),
            warnings=[self._cases[hit.case] for hit in unheeded],
            release=release,
            stated=stated,
        )

    def _only_release(self, versions: Sequence[str]) -> str | None:
        """`1.4` beside `1.4.0` is one release. A nightly or an unknown version is none."""
        precise = [v for v in versions if not any(each.startswith(f"{v}.") for each in versions)]
        if len(precise) != 1:
            return None
        try:
            return select_release(self._table.matrix, self._table.matrix.release_of(precise[0]))
        except BadInput:
            return None

    def _match(self, hit: Hit, query: Query, release: str | None) -> Match:
        case = self._cases[hit.case]
        wordings = _wordings(self._index.seen[case.id], hit, query)
        failing = [c for c in case.repros if any(c.name in each.checks for each in wordings)]
        worded_on = {torch for each in wordings for torch, _ in each.measured | each.reported}
        workarounds = workarounds_of(self._table, case)
        if release:
            picked = pick(workarounds, failing, [release])
        else:
            picked = pick(workarounds, failing, worded_on or self._failing_releases(case))
            picked = picked or pick(workarounds, failing, self._table.releases)
        return Match(case, hit.by, wordings, workarounds, picked)

    def _failing_releases(self, case: Case) -> list[str]:
        return [
            torch
            for torch in self._table.releases
            for device in self._table.matrix.devices
            if self._table.case_verdict(case, torch, device).status in FAILING
        ]

    def _from_census(self, query: Query) -> "Explanation | None":
        # Most answers need no census, and its modules take a while to import.
        from canitorch.advice.census_errors import explain_error
        from canitorch.census.reading import load_census

        census = load_census(self._project)
        explanations = (explain_error(census, each) for each in error_messages(query.excerpt))
        return next(filter(None, explanations), None)


def _wordings(seen: Sequence[Sighting], hit: Hit, query: Query) -> list[Sighting]:
    """Those that the paste holds whole, or failing that, those with the part that matched."""
    if not hit.clue:
        return []
    matched = [loose(piece) for piece in hit.clue["pieces"]]
    fitting = [each for each in seen if find(matched, loose(exact(each.message))) >= 0]
    for with_type in (True, False):
        whole = [each for each in fitting if _is_quoted(each.message, query, with_type)]
        if whole:
            longest = max(_length(each) for each in whole)  # a later wording may extend an earlier
            return [each for each in whole if _length(each) == longest]
    return fitting


def _is_quoted(message: str, query: Query, with_type: bool) -> bool:
    first, *others = pieces_of(message) or [" "]
    pieces = [first if with_type else without_type(first), *others]
    return find([loose(piece) for piece in pieces], query.loose) >= 0


def _length(sighting: Sighting) -> int:
    return sum(len(loose(without_type(piece))) for piece in pieces_of(sighting.message))
