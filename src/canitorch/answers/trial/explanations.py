"""The answer of `try --explain`: the calls that make the output differ, in words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from canitorch.answers.trial.known_causes import KnownCauses
from canitorch.answers.trial.script import TryAnswer
from canitorch.core.errors import CouldNotRun
from canitorch.core.project import Project
from canitorch.core.published import Json, internal, published
from canitorch.core.text import counted
from canitorch.render.blocks import Blocks, Heading, Line, Styled, quoted
from canitorch.subjects.values.findings import short_name
from canitorch.trial.explain.places import CodePlace, Places
from canitorch.trial.explain.traces import MOST_BOUNDARIES, Trace, Traced

NOTHING_TO_EXPLAIN = "Nothing to explain: no two releases run it and print something different."
KINDS = {
    "random stream": "another random stream",
    "default": "a changed default",
    "dtype": "another dtype",
    "value": "another value",
    "gradient": "another gradient",
    "rounding": "rounding that grows",
}
RELATED = {
    "made_at": "Made at",
    "called_from": "Called from",
    "backward": "In the backward pass of",
    "shows_at": "It first matters at",
}
ELSEWHERE = "The difference lies in how values are printed, or in something that is not traced."


@dataclass(frozen=True)
class Cause:
    before: str
    after: str
    file: str | None  # null for the script itself
    line: int | None
    call: str
    name: str
    kind: str  # a key of KINDS
    times: int
    difference: Json  # see probe/tracing/causes.py
    default: Json | None
    among: Sequence[CodePlace]  # the calls of which one made a gradient differ
    finding: str | None
    case: str | None
    later_difference: Json = internal()  # where it first matters
    in_workers: bool = internal()
    made_at: CodePlace | None = None
    called_from: CodePlace | None = None
    backward: CodePlace | None = None
    shows_at: CodePlace | None = None

    def details(self) -> Iterator[str]:
        size = _size(self.difference)
        times = (
            f", in {self.times:,} calls. In the first" if self.times > 1 and self.difference else ""
        )
        source = (
            f"{'in' if self.kind in ('default', 'rounding') else 'from'} {short_name(self.name)}"
        )
        yield f"{KINDS[self.kind].capitalize()} {source}{times}{size and ': '}{size}."
        if default := self.default:
            was = f"was {default['was']}" if default["was"] else f"is not in {self.before}"
            yield (
                f"`{default['name']}` {was}, and defaults to {default['is']} on {self.after}. "
                f"Pass {default['name']}={default['restores']} there for {self.before}'s result."
            )
        for name, words in RELATED.items():
            if place := getattr(self, name):
                later = name == "shows_at" and _size(self.later_difference)
                yield f"{words} {place}: {place.code}" + (f" ({later})" if later else "")
        if self.among:
            yield f"It comes from one of: {', '.join(map(str, self.among))}."
        if self.in_workers:
            yield "Worker processes are not traced. To look inside, set num_workers=0."
        known = {"values": self.finding, "show": self.case}
        if commands := [f"canitorch {command} {name}" for command, name in known.items() if name]:
            yield f"See: {'; '.join(commands)}"


@dataclass(frozen=True)
class Explanation:
    before: str
    after: str
    remarks: Sequence[str]
    complete: bool = False
    stopped: Json | None = None
    causes: Sequence[Cause] = internal(())

    def view(self) -> Blocks:
        found = counted(len(self.causes), "cause") if self.causes else "no cause found"
        yield Heading(f"From {self.before} to {self.after}: {found}")
        for cause in self.causes:
            place = CodePlace(cause.file, cause.line, cause.call)
            yield Line(Styled(f"{place}: ", "change"), quoted(cause.call, "strong"), indent=2)
            yield from (Line(each, indent=4) for each in cause.details())
        if any(each.kind == "rounding" for each in self.causes):
            yield Line("No call that was compared differs by more than rounding.")
        elif self.complete:
            these = "these results" if len(self.causes) > 1 else "this result"
            taken = f"With {these} and any rounding taken from {self.before}"
            yield Line(f"{taken}, {self.after} prints the same.")
        yield from map(Line, self.remarks)


@dataclass(frozen=True, kw_only=True)
class ExplainedAnswer(TryAnswer):
    traces: list[Explanation]  # one for each pair of releases

    @published
    def explanations(self) -> list[Cause]:
        """The causes, in the order in which they were met."""
        return [cause for each in self.traces for cause in each.causes]

    def view(self) -> Blocks:
        yield from super().view()
        yield from (block for each in self.traces for block in each.view())
        if not self.traces:
            yield Line(NOTHING_TO_EXPLAIN)


def explanation_of(trace: Trace, project: Project) -> Explanation:
    pair, traced = (trace.before, trace.after), trace.outcome
    if traced is None:
        too_many = f"Not traced: only {MOST_BOUNDARIES} changes are. Name these two with --torch."
        return Explanation(*pair, [too_many])
    if isinstance(traced, CouldNotRun):
        return Explanation(*pair, [f"Not explained: {traced.cause}."])
    known, stopped = KnownCauses(project, *pair), traced.found["stopped"]
    causes = [_cause(each, trace, known) for each in _chosen(traced)]
    stopped = stopped and {key: stopped[key] for key in ("reason", "calls")}
    remarks = _remarks(traced, bool(causes), trace.places)
    return Explanation(*pair, remarks, traced.is_complete and bool(causes), stopped, causes)


def _cause(found: Json, trace: Trace, known: KnownCauses) -> Cause:
    places, default, is_rounding = trace.places, found.get("default"), found["kind"] == "rounding"
    related = {name: places.of_site(found[name]) for name in RELATED if found.get(name)}
    place = places.of_site(found["site"])
    if found.get("line") and found["site"].endswith(" loads"):
        place = places.of_line(*found["line"])
    elif found.get("line"):
        related["called_from"] = places.of_line(*found["line"])
    about = found["name"], found["kind"], default and default["name"]
    finding = None if is_rounding else known.finding(*about)
    code = " ".join(each.code for each in [place, *related.values()])
    elsewhere: Json = {name: each for name, each in related.items() if each != place}
    return Cause(
        *(trace.before, trace.after, place.file, place.line, place.code),
        *(found["name"], found["kind"], found["times"], found["size"], default),
        among=[places.of_site(each) for each in found.get("among", ())],
        finding=finding.id if finding else None,
        case=None if is_rounding else known.case(*about, code),
        later_difference=found.get("then", {}),
        in_workers=found.get("in_workers", False),
        **elsewhere,
    )


def _chosen(traced: Traced) -> list[Json]:
    """Rounding, or a dtype that changed no value, is named only where nothing else is."""
    found = traced.found
    if found["causes"]:
        return list(found["causes"])
    if found["unexplained"]:
        return []
    growth = found["rounding"] and found["growth"]
    if growth and (traced.is_complete or growth["is_beyond"]):
        return [found["rounding"] | {"size": found["rounding"]["size"] | {"grows_to": growth}}]
    return list(found["dormant"]) if not traced.is_complete and not found["stopped"] else []


def _remarks(traced: Traced, has_causes: bool, places: Places) -> list[str]:
    found, remarks = traced.found, []
    if stopped := found["stopped"]:
        where = f", at {places.of_site(stopped['site'])}" if stopped["site"] else ""
        remarks.append(
            f"Stopped looking after {stopped['calls']:,} calls{where}: {stopped['reason']}."
        )
    if traced.is_complete and has_causes:
        return remarks
    if unexplained := found["unexplained"]:
        place = places.of_site(unexplained["site"])
        remarks.append(f"The inputs of {place} differ, through something that is not traced.")
    elif not has_causes and traced.unused:
        remarks.append(
            f"{counted(traced.unused, 'call')} gave another result that the output does not "
            f"depend on. {ELSEWHERE}"
        )
    elif not has_causes and not stopped and found["is_whole"]:
        remarks.append(f"All {counted(found['compared'], 'traced call')} agree. {ELSEWHERE}")
    if found["not_compared"]:
        calls = counted(found["not_compared"], "call")
        remarks.append(f"{calls} differed after getting other inputs, and may hide further causes.")
    elif has_causes and not stopped:
        remarks.append("These do not account for all of the difference.")
    return remarks


def _size(size: Json) -> str:
    parts = []
    if growth := size.get("grows_to"):
        return (
            f"it starts here as a relative difference of {size['relative']:.0e}, and reaches "
            f"{growth['relative']:.1g} within {counted(growth['call'], 'call')}"
        )
    if "dtypes" in size:
        parts.append("{} became {}".format(*size["dtypes"]))
    if "shapes" in size:
        parts.append("shape {} became {}".format(*map(tuple, size["shapes"])))
    elif "largest" in size:
        share = (
            f"{size['differing']:,} of {size['of']:,} values differ, the furthest "
            if size["of"] > 1
            else ""
        )
        parts.append(share + "from {} to {}".format(*size["largest"]))
    elif "relative" in size:
        parts.append(f"a relative difference of about {size['relative']:.0e}")
    return "; ".join(parts)
