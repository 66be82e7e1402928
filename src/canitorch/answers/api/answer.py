"""The answer of `api`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from canitorch.answers.api.arguments import Arguments, arguments_of
from canitorch.answers.api.dtypes import (
    DtypeCall,
    HostCall,
    Ranges,
    calls_grid,
    calls_of,
    host_calls_grid,
    host_calls_of,
)
from canitorch.answers.api.keyword import KeywordAnswer, keyword_answer
from canitorch.answers.api.library_name import LibraryNameAnswer, library_name_answer
from canitorch.answers.api.naming import full_name
from canitorch.answers.api.spelling import forms_of, keywords_in
from canitorch.answers.census import Census, load_census
from canitorch.answers.older import from_older_release, older_name
from canitorch.answers.values import ChangedValue, listed_values
from canitorch.core.errors import BadInput
from canitorch.core.grouping import grouped
from canitorch.core.matrix.model import Device
from canitorch.core.project import Project
from canitorch.core.published import internal, optional, published
from canitorch.render.blocks import GAP, Blocks, Heading, Line, Styled, quoted
from canitorch.render.shown import Shown
from canitorch.subjects.cases.verdicts import WITHOUT_GPU_MEANS
from canitorch.subjects.names.model import NameKind
from canitorch.subjects.names.resolving import State
from canitorch.subjects.packages.names import names_of
from canitorch.subjects.values.findings import findings_about

STATE_WIDTH = 11
STATE_STYLES = {"present": "good", "deprecated": "caution", "removed": "bad", "unknown": "unknown"}


@dataclass(frozen=True)
class NameState:
    state: State
    message: str
    releases: list[str]


@dataclass(frozen=True, repr=False)
class ApiAnswer(Shown):
    name: str
    kind: NameKind | None
    device: Device
    releases: list[str]  # on CUDA, a release counts only if a GPU has run its census
    unmeasured: list[str]  # those of which it says nothing; on CUDA, each that no GPU has run
    states: list[NameState]
    versions: dict[str, str]  # of the companion that has the name, by release
    needs_import: list[str]  # where `import torch` alone does not load its module
    arguments: Arguments
    calls: list[DtypeCall]  # each dtype's outcomes
    other_builds: dict[str, State]
    census: Census = internal()
    without_gpu: dict[str, HostCall] | None = optional()  # by dtype
    asked: Sequence[str] = internal(())  # the keywords of the call that was typed

    @published
    def value_changes(self) -> list[ChangedValue]:
        """The findings of the name and of its other spellings, on the CPU."""
        homes = {each.home for each in self.census.names.history(self.name).values() if each.home}
        found = (
            findings_about(self.census.values, {self.name, *homes}) if self.device == "cpu" else []
        )
        return list(map(ChangedValue.of, found))

    def view(self) -> Blocks:
        ranges = partial(self.census.names.describe, self.name)
        yield Line(self.name + (f" ({self.kind})" if self.kind else ""), style="strong")
        yield from self._states(ranges)
        for each in self.arguments.keywords:
            if each.name in self.asked:
                refused = f", and refused on {ranges(each.refused)}" if each.refused else ""
                told = f"{each.name}= is taken on {ranges(each.releases)}{refused}."
                yield Line(told, style="strong", indent=2)
        if self.kind in ("function", "class"):
            yield from self.arguments.view(ranges)
        if self.calls:
            yield from (GAP, calls_grid(self.calls, self.device, ranges))
        if self.value_changes:
            yield Heading("Changed values on cpu")
            yield from listed_values(self.value_changes, f"canitorch values {self.name}")
        if self.without_gpu:
            yield from (GAP, host_calls_grid(self.without_gpu, self.census.matrix.with_builds))
            yield Line(WITHOUT_GPU_MEANS, style="aside")
        if self.device == "cuda" and self.unmeasured:
            gap = f"not-run on cuda: {ranges(self.unmeasured)}. The names are the CPU census's."
            yield from (GAP, Line(gap))

    def _states(self, ranges: Ranges) -> Blocks:
        by_state = grouped((each.state, each) for each in self.states)
        for state in sorted(by_state, key=lambda each: each is State.UNKNOWN):
            own, label = by_state[state], state.ljust(STATE_WIDTH)
            releases = ranges([torch for each in own for torch in each.releases])
            yield Line(Styled(label, STATE_STYLES.get(state, "")), releases, indent=2)
            for each in own if state is State.UNKNOWN else [e for e in own if e.message][-1:]:
                where = f"{ranges(each.releases)}: " if len(own) > 1 else ""
                yield Line(where, quoted(each.message), style="faint", indent=STATE_WIDTH + 2)
        if lazy := self.needs_import:
            yield Line(f"`import torch` alone does not load it on {ranges(lazy)}", indent=2)
        for build, state in self.other_builds.items():
            yield Line(f"{state:<{STATE_WIDTH}}{build} (no release)", indent=2)


def ask_api(
    project: Project, written: str, device: Device
) -> ApiAnswer | LibraryNameAnswer | KeywordAnswer:
    census, keywords = load_census(project), keywords_in(written)
    forms = forms_of(written)
    if forms and "." in forms[0] and (package := census.packages.package_of(forms[0])):
        return library_name_answer(names_of(census.packages, package), forms[0])
    try:
        name = full_name(census.names, written)
    except BadInput as error:
        if taken := keyword_answer(census.names, [*forms, *keywords, ""][0]):
            return taken
        if keywords and not forms:
            raise BadInput(
                f"no name has the keyword {keywords[0]}=", "Check its spelling."
            ) from error
        if not (older := older_name(project, written)):
            raise
        cause = f"{written} {from_older_release(older[1])}"
        raise BadInput(cause, f"See `canitorch show {older[0]}`.") from error
    return replace(api_answer(census, name, device), asked=keywords)


def api_answer(census: Census, name: str, device: Device) -> ApiAnswer:
    names = census.names
    history = {torch: names.lookup(name, torch) for torch in census.known}
    judged = census.operators.releases(device).where(lambda t: history[t].state != State.UNKNOWN)
    # Inside a module that could not be imported, the kind that is known is the module's.
    opened = [e for e in history.values() if e.state is not State.UNKNOWN or e.home == name]
    states = grouped(((each.state, each.message), torch) for torch, each in history.items())
    return ApiAnswer(
        name=name,
        kind=next((each.kind for each in reversed(opened) if each.kind), None),
        device=device,
        releases=judged.where(lambda torch: history[torch].works),
        unmeasured=census.known - judged,
        states=[NameState(*each, releases) for each, releases in states.items()],
        versions={t: v for t in census.known if (v := names.version_of(name, t))},
        needs_import=[t for t, each in history.items() if each.works and each.needs_import],
        arguments=arguments_of({t: each.arguments for t, each in history.items() if each.works}),
        calls=calls_of(census, name, device),
        other_builds={t: names.lookup(name, t).state for t in census.other_builds(device)},
        census=census,
        without_gpu=host_calls_of(census, name) if device == "cuda" else None,
    )
