"""The answer of `api` on a name of another library."""

from dataclasses import dataclass
from difflib import get_close_matches

from canitorch.core.errors import BadInput
from canitorch.core.releases import ReleaseSet
from canitorch.render.blocks import GAP, Blocks, Heading, Line, Styled
from canitorch.render.shown import Shown
from canitorch.subjects.packages.names import Kind, LibraryNames, State

STYLES = {"present": "good", "missing": "bad", "unknown": "unknown"}
SHOWN_KEYWORDS = 25
MAX_SUGGESTIONS = 3
NOT_SEEN = "not in its source, but its module makes names when it runs"


@dataclass(frozen=True)
class VersionsInState:
    state: State
    releases: ReleaseSet


@dataclass(frozen=True, repr=False)
class LibraryNameAnswer(Shown):
    """Its `releases` are the library's versions."""

    name: str
    package: str
    kind: Kind | None
    releases: ReleaseSet  # the library's own versions
    states: list[VersionsInState]
    homes: dict[str, ReleaseSet]  # where it is defined
    moved_to: str | None  # in the newest version, if that lacks it
    parameters: list[str] | None  # in the newest that has it
    keywords: dict[str, ReleaseSet]  # those that only some versions name
    source: str = "read"

    def view(self) -> Blocks:
        yield Line(f"{self.name} ({self.kind}), by the versions of {self.package}", style="strong")
        for each in self.states:
            why = f": {NOT_SEEN}" if each.state == "unknown" else ""
            label = Styled(f"{each.state:<11}", STYLES[each.state])
            yield Line(label, f"{each.releases}{why}", indent=2)
        if self.moved_to:
            yield Line(f"In {self.releases.known[-1]} it is {self.moved_to}.", indent=2)
        if list(self.homes) != [self.name]:
            yield Heading("Defined as")
            yield from (Line(f"{home}  {on}", indent=2) for home, on in self.homes.items())
        if self.keywords:
            more = len(self.keywords) - SHOWN_KEYWORDS
            yield Heading("Parameters that only some versions name")
            for keyword, on in list(self.keywords.items())[:SHOWN_KEYWORDS]:
                yield Line(f"{keyword}  {on}", indent=2)
            yield from [Line(f"and {more} more, in --json", style="faint", indent=2)][: more > 0]
        yield from (GAP, Line("Read from the wheels' source, and not run.", style="aside"))


def library_name_answer(names: LibraryNames, dotted: str) -> LibraryNameAnswer:
    every = names.versions
    if not (there := names.having(dotted)):
        raise BadInput(
            f"no version of {names.package} has '{dotted}' in its source", _hint(names, dotted)
        )
    states = every.grouped((names.look_up(dotted, each).state, each) for each in every)
    parameters = {v: own for v in there if (own := names.parameters(dotted, v)) is not None}
    keywords = every.grouped(
        (each.removesuffix("="), version)
        for version, own in parameters.items()
        for each in own
        if not each.startswith("*")
    )
    # One that went breaks old code, so those come first.
    changed = sorted(
        (each for each, on in keywords.items() if len(on) < len(parameters)),
        key=lambda each: there[-1] in keywords[each],
    )
    return LibraryNameAnswer(
        name=dotted,
        package=names.package,
        kind=names.look_up(dotted, there[-1]).kind,
        releases=there,
        states=[VersionsInState(state, on) for state, on in states.items()],
        homes=every.grouped((names.look_up(dotted, each).home, each) for each in there),
        moved_to=None if there[-1] == every[-1] else names.moved(dotted, every[-1]),
        parameters=parameters.get(there[-1]),
        keywords={each: keywords[each] for each in changed},
    )


def _hint(names: LibraryNames, dotted: str) -> str:
    owner, _, last = dotted.rpartition(".")
    siblings = get_close_matches(last, names.census.changes(names.package, owner), MAX_SUGGESTIONS)
    near = names.called(last)[:MAX_SUGGESTIONS] or [f"{owner}.{each}" for each in siblings]
    return f"Did you mean {', '.join(near)}?" if near else "Check its spelling."
