"""The answer of `try`, on which those of its other forms and of `bisect` build."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import starmap

from canitorch.answers.trial.known_failures import KnownFailure, known_failure
from canitorch.answers.trial.wording import (
    MOST_LINES,
    caveats,
    coverage,
    pins,
    remarks,
    shown_lines,
    summary_of,
)
from canitorch.core.project import Project
from canitorch.core.published import internal, optional, published
from canitorch.core.releases import ReleaseSet
from canitorch.core.text import shortened
from canitorch.render.blocks import GAP, Blocks, Ending, Endings, Line, Styled, quoted
from canitorch.render.shown import Shown
from canitorch.subjects.cases.verdicts import HostOutcome, Status
from canitorch.trial.judge.behaviour import Behaviour, Frame
from canitorch.trial.judge.differences import RunDifference
from canitorch.trial.judge.findings import Findings, Group
from canitorch.trial.judge.written_files import not_compared

MOST_WARNINGS = 3


@dataclass(frozen=True, kw_only=True)
class Side:
    status: Status
    stdout: str
    message: str | None
    logged: str
    files: Mapping[str, str]  # by name, the line that sets each apart
    without_gpu: HostOutcome | None = optional()


@dataclass(frozen=True)
class Warned:
    message: str
    releases: ReleaseSet


@dataclass(frozen=True, kw_only=True)
class AlikeReleases(Side):
    releases: ReleaseSet
    specifier: str | None
    printed_on: str | None
    place: str | None
    reason: str | None
    stderr: str  # that of the oldest of these releases
    line: int | None
    frames: Sequence[Frame]  # the last 40 of the traceback
    known: KnownFailure | None  # the cause and fix, if `why` knows the failure
    silent_change: bool
    warnings: list[Warned]


@dataclass(frozen=True)
class Change:
    before: str
    after: str
    kind: str
    was: Side
    is_: Side
    also_changes: list[str]  # what else differs there: Python, NumPy or an extra package


@dataclass(frozen=True)
class TrialAnswer:
    findings: Findings = internal()
    _: KW_ONLY
    knowledge: Project | None = internal(None)  # in which failures are looked up
    shows_tracebacks: bool = internal(False)

    @published
    def summary(self) -> str:
        """The answer in words."""
        return summary_of(self.findings)

    @published
    def device(self) -> str:
        return self.findings.device

    @published
    def groups(self) -> list[AlikeReleases]:
        """The releases that end alike."""
        return [_alike(each, known_failure(each, self.knowledge)) for each in self.findings.groups]

    @published
    def changes(self) -> list[Change]:
        return [
            Change(
                *(each.before.torch, each.after.torch, each.kind),
                *(_side(each.before, each.files[0]), _side(each.after, each.files[1])),
                each.also_changes,
            )
            for each in self.findings.changes
        ]

    @published
    def deterministic(self) -> bool | None:
        """What the repeats showed, or null without any."""
        return self.findings.judge.deterministic if self.findings.judge else None

    @published
    def unmeasured(self) -> ReleaseSet:
        """The releases of which nothing is known."""
        return self.findings.unmeasured

    @published
    def remarks(self) -> list[str]:
        return remarks(self.findings)

    @published
    def not_compared(self) -> list[str]:
        """The files that the script wrote, and that were not compared."""
        return not_compared(self.findings.behaviours)

    @published
    def packages(self) -> dict[str, Mapping[str, str]]:
        """The versions of the extra packages, by release."""
        return {each.torch: each.packages for each in self.findings.behaviours if each.packages}

    @published
    def warm(self) -> list[str]:
        """The releases that ran in a warm cell."""
        return [each.torch for each in self.findings.behaviours if each.warm]

    def headline(self) -> Blocks:
        if self.summary:
            yield from (Line(self.summary, style="strong"), GAP)

    def endings(self) -> Blocks:
        yield from (
            Endings(self.device, list(map(self._ending, self.findings.groups, self.groups))),
            GAP,
        )

    def _ending(self, group: Group, alike: AlikeReleases) -> Ending:
        first, shown, notes = group.first, group.shown, []
        if group.silent_change:
            oldest = next(each.torch for each in self.findings.behaviours if each.worked)
            notes.append(Styled(f"silent change: differs from {oldest}", "change"))
        if group.printed_on:
            notes.append(Styled(f"as printed on {group.printed_on}", "faint"))
        style = "" if first.worked else "faint"
        lines = [*shown_lines(shown["stdout"], style), *shown_lines(shown["logged"], style)]
        lines += file_lines(group.files)
        lines += (
            e for text in _where(group, self.shows_tracebacks) for e in shown_lines(text, "faint")
        )
        lines += shown_lines(shown["told"])
        lines += (Styled(each, "good") for each in (alike.known.lines if alike.known else ()))
        for warning, releases in list(group.warnings.items())[:MOST_WARNINGS]:
            lines += shown_lines(f"on {releases}: {shortened(warning, 160)}", "caution")
        return Ending(first.label, str(group.releases), lines, notes, bool(first.without_gpu))


@dataclass(frozen=True, repr=False)
class TryAnswer(TrialAnswer, Shown):
    pins_in_full: bool = internal(False)
    suggests_explaining: bool = internal(False)
    has_pin: bool = internal(True)  # not where the releases ran different code

    @published
    def works_on(self) -> str | None:
        """The pin, or null if there is no single one."""
        return self.findings.works_on if self.has_pin else None

    def view(self) -> Blocks:
        yield from (*self.headline(), *self.evidence())
        if self.suggests_explaining and any(each.silent_change for each in self.findings.groups):
            yield Line("To find the lines that cause the change, add --explain.")

    def evidence(self) -> Blocks:
        yield from self.endings()
        yield from map(Line, [*caveats(self.findings), coverage(self.findings)])
        lead_in, requirements = pins(self.findings, self.pins_in_full) if self.has_pin else ("", [])
        if len(requirements) == 1:
            yield Line(f"{lead_in} ", quoted(requirements[0]), style="strong")
        elif lead_in:
            yield Line(lead_in, style="strong")
            yield from (Line(quoted(each), style="strong", indent=2) for each in requirements)


def file_lines(files: Mapping[str, str]) -> list[Styled]:
    return shown_lines("\n".join(f"{name}: {line}" for name, line in files.items()))


def _where(group: Group, in_full: bool) -> list[str]:
    """The script's own last line, and the innermost in another file of the user's."""
    first = group.first
    place, own = first.place and f"in {first.place}", [e for e in first.frames if e.is_own]
    last = [*[each for each in own if not each.file][-1:], *(e for e in own[-1:] if e.file)]
    frames = first.frames if in_full else last
    if not frames and first.line:
        frames = [Frame("", first.line, first.statement, is_own=True)]
    if frames:
        places = [
            *(each.place for each in frames[:-1]),
            f"{frames[-1].place}{place and ', '}{place}",
        ]
        return [f"{at}: {each.statement}" for at, each in zip(places, frames, strict=True)]
    if not place and not first.worked and first.stderr != first.logged and len(group.members) == 1:
        return first.stderr.split("\n")[-3:]
    return [place]


def _side(behaviour: Behaviour, files: Mapping[str, str]) -> Side:
    return Side(
        status=behaviour.status,
        stdout=behaviour.stdout,
        message=behaviour.message,
        logged=behaviour.logged,
        files=files,
        without_gpu=behaviour.without_gpu,
    )


def _alike(group: Group, known: KnownFailure | None) -> AlikeReleases:
    first = group.first
    return AlikeReleases(
        status=first.status,
        stdout=group.shown["stdout"],
        message=first.message if first.without_gpu else group.shown["told"] or None,
        logged=group.shown["logged"],
        files=group.files,
        without_gpu=first.without_gpu,
        releases=group.releases,
        specifier=group.specifier,
        printed_on=group.printed_on,
        place=first.place or None,
        reason=None if first.ran else first.message,
        stderr=first.stderr,
        line=first.line,
        frames=first.frames,
        known=known,
        silent_change=group.silent_change,
        warnings=list(starmap(Warned, group.warnings.items())),
    )


def differences_view(changed: Sequence[RunDifference]) -> Blocks:
    """Of `--watch`."""
    yield GAP
    yield Line(
        "Since the last run:" if changed else "Nothing changed since the last run.", style="strong"
    )
    for each in changed[:MOST_LINES]:
        was, now = (shortened(text, 80) or "nothing" for text in (each.was, each.now))
        yield Line(f"{each.releases}  {each.what}: {was} -> {now}", indent=2)
    if more := len(changed[MOST_LINES:]):
        yield Line(f"And {more} more.", indent=2)
