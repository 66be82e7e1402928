"""From a paste to the repros that it fits, with what to do on the user's release."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache, cached_property
from typing import TYPE_CHECKING

from canitorch.catalog.model import Case
from canitorch.common.errors import BadInput
from canitorch.common.grouping import grouped
from canitorch.common.project import Project
from canitorch.lookup.history import History, host_history
from canitorch.lookup.remedy import Remedy, remedy_for
from canitorch.matrix.model import CellKey, Target
from canitorch.matrix.selectors import select_release
from canitorch.results.document import Json, verdict_document
from canitorch.results.loading import Index
from canitorch.results.status import WORST_FIRST
from canitorch.results.table import Table
from canitorch.why import fitting
from canitorch.why.excerpts import excerpt, unwrapped
from canitorch.why.index import KnownMessage, known_messages, search_parts
from canitorch.why.matching import LIMITS
from canitorch.why.next_step import next_step
from canitorch.why.paste import BARE_VERSION, error_messages, stated_versions
from canitorch.why.ranking import Evidence, Hit, Query, by_message, rank

if TYPE_CHECKING:
    from canitorch.census.reading import Census
    from canitorch.why.explanation import Explanation
    from canitorch.why.stack_errors.context import Advice

MAX_MATCHES = LIMITS["matches"]


@dataclass(frozen=True)
class Match:
    case: Case
    by: Evidence
    wordings: list[KnownMessage]  # the known messages that read as the paste does
    remedy: Remedy
    doubt: str | None
    is_weak: bool  # the message alone fits, so no release is blamed


@dataclass(frozen=True)
class WhyAnswer:
    table: Table  # of the cases that it names
    matches: list[Match]
    near: dict[str, str]  # the titles of other cases that hold some of the words, by id
    explanation: "Explanation | None"  # from the census
    warnings: list[Case]  # cases of warnings in a text whose error fits none
    release: str | None  # the user's
    stated: list[str]  # the versions in the text, unless a release was asked for
    stack: "Advice | None"  # where torch does not fit what is around it
    next_step: str  # if nothing is found

    @property
    def is_found(self) -> bool:
        return bool(self.matches or self.explanation or self.stack)


class Why:
    def __init__(self, project: Project) -> None:
        self._index = Index(project)
        self._search = cache(self._index.derived("why", search_parts))

    def answer(self, text: str | Iterable[str], torch: str | None = None) -> WhyAnswer:
        """`text` may come in chunks."""
        release = None if torch is None else select_release(self._index.matrix, torch)
        read = excerpt([text] if isinstance(text, str) else text)
        answer = self._answer(Query(read), release)
        if answer.is_found or (joined := unwrapped(read)) == read:
            return answer
        second = self._answer(Query(joined), release)
        return second if second.is_found else answer

    def _answer(self, query: Query, release: str | None) -> WhyAnswer:
        ranking = rank(self._search, query)
        hits, near = ranking.hits, ranking.near[:MAX_MATCHES]
        stated = [] if release else self._stated(query)
        release = release or self._only_release(stated)
        beside = [] if hits else by_message(self._search("messages"), query)
        unheeded = [hit for hit in beside if hit.by == "warning"][:MAX_MATCHES]
        table = self._index.table([hit.case for hit in hits or unheeded])
        matches = _matches(table, hits, query, release)
        is_settled = matches and (matches[0].by == "words" or not matches[0].doubt)
        stack = (
            None if is_settled and matches[0].by == "message" else self._of_stack(query, release)
        )
        explanation = None if is_settled or stack else self._from_census(query, release)
        titles = self._search("titles") if near and not (stack or explanation) else {}
        return WhyAnswer(
            table=table,
            matches=[] if stack else matches,
            near={case: titles[case] for case in near if titles},
            explanation=explanation,
            warnings=[case for hit in unheeded for case in table.cases if case.id == hit.case],
            release=release,
            stated=stated,
            stack=stack,
            next_step=next_step(query.excerpt),
        )

    def _stated(self, query: Query) -> list[str]:
        stated = stated_versions(query.excerpt, self._search("naming a release"))
        if stated or query.has_failure or not query.is_short:
            return stated
        bare = [each.removeprefix("v") for each in BARE_VERSION.findall(query.excerpt.strip())]
        return [each for each in bare if self._only_release([each])]

    def _only_release(self, versions: Sequence[str]) -> str | None:
        """`1.4` beside `1.4.0` is one release. A nightly or an unknown version is none."""
        precise = [v for v in versions if not any(each.startswith(f"{v}.") for each in versions)]
        if len(precise) != 1:
            return None
        try:
            return select_release(self._index.matrix, precise[0])
        except BadInput:
            return None

    @cached_property
    def _census(self) -> "Census":
        # Most answers need no census, and its modules take a while to import.
        from canitorch.census.reading import load_census

        return load_census(self._index.project)

    def _of_stack(self, query: Query, release: str | None) -> "Advice | None":
        from canitorch.why.stack_errors import explain_stack

        return explain_stack(self._census.stack, query.excerpt, release)

    def _from_census(self, query: Query, release: str | None) -> "Explanation | None":
        from canitorch.lookup.successors import successors
        from canitorch.why.census_errors import explain_error
        from canitorch.why.explanation import search
        from canitorch.why.name_fixes import with_fixes
        from canitorch.why.stack_errors.context import Context

        census, on_cuda = self._census, bool(search("on cuda", query.loose))
        context = Context(census.stack, query.excerpt, release)
        messages = error_messages(query.excerpt)
        explanations = (explain_error(census, each, context, on_cuda) for each in messages)
        if not (found := next(filter(None, explanations), None)):
            return None
        if found.kind not in ("name", "module"):
            return with_fixes(census, found, context)
        table = self._index.table([c.id for c in self._index.cases if found.name in c.apis])
        return with_fixes(census, found, context, successors(census, table, found.name))


def _matches(table: Table, hits: Sequence[Hit], query: Query, release: str | None) -> list[Match]:
    cases, seen = {case.id: case for case in table.cases}, known_messages(table)
    matches = []
    for hit in hits:
        case, wordings = cases[hit.case], fitting.wordings_of(seen[hit.case], hit, query)
        repro = fitting.fitting_repro(table, case, wordings, query, release)
        wordings = [each for each in wordings if repro.name in each.checks]
        cells = {
            cell for each in wordings for cell in each.measured | each.reported | each.without_gpu
        }
        worded_on = {cell.torch for each in wordings for cell in each.measured | each.without_gpu}
        remedy = remedy_for(
            table, case, repro, [release] if release else worded_on, hit.by == "warning"
        )
        # A wording that only CUDA gives is a CUDA fault, whatever the CPU does with that code.
        devices = {cell.device for cell in cells} or table.matrix.devices
        remedy = replace(
            remedy, pins=[p for p in remedy.pins if p.device in devices and not hit.is_weak]
        )
        matches.append(Match(case, hit.by, wordings, remedy, hit.doubt, hit.is_weak))
    return matches


def answer_document(answer: WhyAnswer) -> Json:
    return {
        "matches": [_match(answer.table, match, answer.release) for match in answer.matches],
        "near": list(answer.near),
        "census": asdict(answer.explanation) if answer.explanation else None,
        "stack": asdict(answer.stack) if answer.stack else None,
        "next_step": None if answer.is_found else answer.next_step,
        "warnings": [case.id for case in answer.warnings],
        "torch": answer.release,
        "stated": answer.stated,
    }


def _match(table: Table, match: Match, release: str | None) -> Json:
    case, remedy, devices = match.case, match.remedy, table.matrix.devices
    repro = remedy.repro
    return {
        "case": case.id,
        "check": repro.name,
        "title": case.title,
        "by": match.by,
        "doubt": match.doubt,
        "cause": case.cause,
        "change": repro.change,
        "sources": case.meta.sources,
        "releases": {d: _by_status(History(table, case, repro, d)) for d in devices},
        "without_gpu": host_history(table, case, repro),
        "reported": [report.model_dump() for report in case.meta.reported],
        "wordings": [
            {
                "message": each.message,
                "measured": _by_device(table, each.measured),
                "without_gpu": _by_device(table, each.without_gpu),
                "reported": _by_device(table, each.reported),
            }
            for each in match.wordings
        ],
        "on_torch": release
        and {d: verdict_document(table.result(case, repro, release, d).verdict) for d in devices},
        "code": remedy.code,
        "workarounds": [
            {
                "name": each.check.name,
                "summary": each.check.summary,
                "code": each.code,
                "only_if": each.check.only_if,
                "caution": each.check.caution,
                "verified": each.verified,
            }
            for each in remedy.workarounds
        ],
        "no_workaround": repro.no_workaround,
        "pins": list(map(vars, remedy.pins)),
    }


def _by_status(history: History) -> Json:
    return {status: on for status in WORST_FIRST if (on := history.releases_with([status]))}


def _by_device(table: Table, cells: Collection[CellKey]) -> dict[Target, list[str]]:
    """Oldest first. A thread may report on a release that the matrix lacks."""
    position = {torch: index for index, torch in enumerate(table.releases)}
    ordered = sorted(cells, key=lambda cell: (cell[1], position.get(cell[0], len(position)), cell))
    return grouped((device, torch) for torch, device in ordered)
