"""The answer of `why`: the cases that a paste fits, or else what the census makes of it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import TYPE_CHECKING

from canitorch.answers.fixes.fix import fixes_view
from canitorch.answers.why.case_match import CaseMatch, case_matches
from canitorch.answers.why.excerpts import excerpt, unwrapped
from canitorch.answers.why.explanation import CensusExplanation
from canitorch.answers.why.frames import Frames
from canitorch.answers.why.index import search_parts
from canitorch.answers.why.matching import LIMITS
from canitorch.answers.why.paste import BARE_VERSION, error_messages, stated_versions
from canitorch.answers.why.phrases import next_step, search
from canitorch.answers.why.ranking import Query, by_message, rank
from canitorch.core.errors import BadInput
from canitorch.core.matrix.selectors import select_release
from canitorch.core.project import Project
from canitorch.core.published import internal
from canitorch.render.blocks import Blocks, Heading, Line, Prose
from canitorch.render.shown import Shown
from canitorch.subjects.cases.loading import Index

if TYPE_CHECKING:
    from canitorch.answers.census import Census
    from canitorch.answers.why.signs.table import Advice
    from canitorch.subjects.installs.environment import Environment

MAX_MATCHES = LIMITS["matches"]


@dataclass(frozen=True, repr=False)
class WhyAnswer(Shown):
    matches: list[CaseMatch]  # up to five, the best first
    near: list[str]  # other cases that hold some of the words
    census: CensusExplanation | None  # where a name, a keyword or a dtype explains the error
    stack: "Advice | None"  # where torch does not fit what is around it
    library: "Advice | None"  # where another package is at fault. It outranks all of those
    next_step: str | None  # if nothing is found, and a step fits the kind of error
    warnings: list[str]  # cases of warnings in a text whose error fits none
    torch: str | None  # the user's
    stated: list[str]  # the versions in the text, unless a release was asked for
    titles: Mapping[str, str] = internal()

    @property
    def is_found(self) -> bool:
        return bool(self.library or self.stack or self.matches or self.census)

    def view(self) -> Blocks:
        """One answer: its cause, what to do, and where the rest is."""
        if advice := self.library or self.stack:
            yield from advice.view()
        elif self.census:
            yield from self._of_census(self.census)
        elif self.matches:
            yield from self.matches[0].view(self.torch, self.stated)
        else:
            yield Line("No known case matches this.", style="strong")
            yield from map(Line, filter(None, [self.next_step]))
            yield from self._cases("Near: these hold only some of your words", self.near)
        if more := self._more():
            yield Line(f"More: {more}", style="faint")
        yield from self._cases("Known warnings in the text, apart from its error", self.warnings)

    def _more(self) -> str:
        commands = [f"canitorch show {each.case}" for each in self.matches[:1]]
        if (found := self.census) and found.kind != "attribute":
            device = " --device cuda" if found.device == "cuda" else ""
            commands.insert(0, f"canitorch api {found.name}{device}")
        others = ", ".join(each.case for each in self.matches[1:])
        return "; ".join(commands) + (f" (also fits: {others})" if others else "")

    def _cases(self, title: str, cases: Sequence[str]) -> Blocks:
        if cases:
            yield Heading(f"{title} (canitorch show CASE)")
        yield from (Line(f"{case}: {self.titles[case]}", indent=2) for case in cases)

    def _of_census(self, found: CensusExplanation) -> Blocks:
        yield from (Prose(found.summary, style="strong"), *fixes_view(found.fixes))
        is_plain = found.fails and found.kind != "attribute" and not found.without_gpu
        if self.torch in found.works and is_plain:
            yield Prose(f"It works on {self.torch}, so see which torch your code imports.")
        elif self.matches and not found.fixes:
            yield from self.matches[0].remedy.view()
        if found.also:
            yield Prose(f"The message also fits {', '.join(found.also)}.")


class Why:
    def __init__(self, project: Project, environment: "Environment | None" = None) -> None:
        self._environment = environment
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
        stated = [] if release else self._stated(query)
        release = release or self._only_release(stated)
        beside = [] if ranking.hits else by_message(self._search("messages"), query)
        table = self._index.table([hit.case for hit in ranking.hits])
        matches = case_matches(table, ranking.hits, query, release)
        is_settled = bool(matches) and (matches[0].by == "words" or not matches[0].doubt)
        stack, census = None, None
        if not (is_settled and matches[0].by == "message"):
            stack, census = self._from_tables(query, release, is_settled)
        unheeded = [hit.case for hit in beside if hit.by == "warning"][:MAX_MATCHES]
        library = None if stack else self._from_libraries(query, release, matches, census)
        is_found = matches or stack or census or library
        return WhyAnswer(
            matches=[] if stack else matches,
            near=[] if stack or census or library else ranking.near[:MAX_MATCHES],
            census=census,
            stack=stack,
            library=library,
            next_step=None if is_found else next_step(query.excerpt, release),
            warnings=unheeded,
            torch=release,
            stated=stated,
            titles=self._search("titles"),
        )

    def _stated(self, query: Query) -> list[str]:
        if self._environment and self._environment.torch:
            return [re.sub(r"(\.post\d+)?(\+.*)?$", "", self._environment.torch, count=1)]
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
        from canitorch.answers.census import load_census

        return load_census(self._index.project)

    def _from_libraries(
        self,
        query: Query,
        release: str | None,
        matches: Sequence[CaseMatch],
        census: CensusExplanation | None,
    ) -> "Advice | None":
        caller = Frames(query.excerpt).caller_of("torch")
        is_sure = bool(matches) and not matches[0].doubt
        if (is_sure or census) and not caller:
            return None
        from canitorch.answers.why.libraries.advice import library_advice
        from canitorch.answers.why.pasted_setup import setup_in

        setup = setup_in(self._census, query.excerpt, release, self._environment)
        return library_advice(setup, query.excerpt, matches[0] if is_sure else None, census)

    def _from_tables(
        self, query: Query, release: str | None, is_settled: bool
    ) -> "tuple[Advice | None, CensusExplanation | None]":
        from canitorch.answers.fixes.successors import successors
        from canitorch.answers.why.census_errors import explain_error
        from canitorch.answers.why.name_fixes import with_fixes
        from canitorch.answers.why.pasted_setup import setup_in
        from canitorch.answers.why.signs.table import advice_for

        names, setup = (
            self._census.names,
            setup_in(self._census, query.excerpt, release, self._environment),
        )
        if (advice := advice_for(setup)) or is_settled:
            return advice, None
        on_cuda = bool(search("on cuda", query.loose))
        explained = (explain_error(setup, each, on_cuda) for each in error_messages(query.excerpt))
        if not (found := next(filter(None, explained), None)):
            return None, None
        following = []
        if found.kind in ("name", "module"):
            table = self._index.table([c.id for c in self._index.cases if found.name in c.apis])
            following = successors(names, table, found.name)
        found = with_fixes(names, found, setup, following)
        return None, replace(found, fixes=setup.settled(found.fixes))
