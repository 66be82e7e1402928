"""Explains each boundary at which a script's output changes."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from canitorch.common.errors import CouldNotRun
from canitorch.common.project import Project
from canitorch.common.text import counted, notice
from canitorch.explain.links import Links
from canitorch.explain.places import Place, Places
from canitorch.explain.tracing import Alike, Traced, Tracing
from canitorch.results.document import Json
from canitorch.trial.findings import Boundary, Findings
from canitorch.trial.running import ScriptRunner

MOST_BOUNDARIES = 4
ELSEWHERE = "The difference lies in how values are printed, or in something that is not traced."


@dataclass(frozen=True)
class Cause:
    kind: str  # random stream, default, dtype, value, gradient or rounding
    name: str
    place: Place
    times: int
    size: Json  # see probe/tracing/causes.py
    related: dict[str, Place]  # made_at, called_from, backward or shows_at
    later_size: Json  # where it first matters
    among: Sequence[Place] = ()  # the calls of which one made a gradient differ
    default: Json | None = None
    in_workers: bool = False
    finding: str | None = None
    case: str | None = None


@dataclass(frozen=True)
class Explanation:
    before: str
    after: str
    causes: Sequence[Cause] = ()
    is_complete: bool = False
    remarks: Sequence[str] = ()
    stopped: Json | None = None


@dataclass
class Explainer:
    """Given to `Trial.run`, which calls it while the cells are open."""

    project: Project
    explanations: list[Explanation] = field(default_factory=list)

    def __call__(self, findings: Findings, runner: ScriptRunner, alike: Alike) -> None:
        boundaries = [each for each in findings.changes if each.before.worked and each.after.worked]
        self.explanations = [
            self._explain(each, runner, alike) for each in boundaries[:MOST_BOUNDARIES]
        ]
        too_many = f"Not traced: only {MOST_BOUNDARIES} changes are. Name these two with --torch."
        self.explanations += [
            Explanation(each.before.torch, each.after.torch, remarks=[too_many])
            for each in boundaries[MOST_BOUNDARIES:]
        ]

    def _explain(self, boundary: Boundary, runner: ScriptRunner, alike: Alike) -> Explanation:
        pair = boundary.before.torch, boundary.after.torch
        notice("Tracing it on {} and {}.".format(*pair))
        try:
            traced = Tracing(runner, alike, boundary.before, boundary.after).run()
        except CouldNotRun as problem:
            return Explanation(*pair, remarks=[f"Not explained: {problem.cause}."])
        places, links, found = Places(runner.script), Links(self.project, *pair), traced.found
        causes = [_cause(each, places, links) for each in _chosen(traced)]
        stopped = found["stopped"] and {key: found["stopped"][key] for key in ("reason", "calls")}
        remarks = _remarks(traced, bool(causes), places)
        return Explanation(*pair, causes, traced.is_complete and bool(causes), remarks, stopped)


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


def _cause(found: Json, places: Places, links: Links) -> Cause:
    sites = {name: found.get(name) for name in ("made_at", "backward", "shows_at")}
    related = {name: places.of_site(site) for name, site in sites.items() if site}
    place = places.of_site(found["site"])
    if found.get("line") and found["site"].endswith(" loads"):
        place = places.of_line(*found["line"])
    elif found.get("line"):
        related["called_from"] = places.of_line(*found["line"])
    default = found.get("default")
    about = found["name"], found["kind"], default and default["name"]
    finding = None if found["kind"] == "rounding" else links.finding(*about)
    code = " ".join(each.code for each in [place, *related.values()])
    return Cause(
        kind=found["kind"],
        name=found["name"],
        place=place,
        times=found["times"],
        size=found["size"],
        later_size=found.get("then", {}),
        related={name: each for name, each in related.items() if each != place},
        among=[places.of_site(each) for each in found.get("among", ())],
        default=default,
        in_workers=found.get("in_workers", False),
        finding=finding.id if finding else None,
        case=None if found["kind"] == "rounding" else links.case(*about, code),
    )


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
