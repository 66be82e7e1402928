"""The answer of `check` on code."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from canitorch.answers.check.call_changes import Remark
from canitorch.answers.check.case_links import DEVICE
from canitorch.answers.check.checking import CheckedCode
from canitorch.answers.check.findings import Finding, link_at
from canitorch.answers.check.library_imports import LibraryImports
from canitorch.answers.check.notes import Note
from canitorch.answers.check.obstacles import Obstacle
from canitorch.answers.check.summary import WrittenFor
from canitorch.answers.check.view import NO_PROOF, CheckView
from canitorch.answers.fixes.remedy import Workaround
from canitorch.core.errors import ExitCode
from canitorch.core.matrix.model import Device
from canitorch.core.published import Json, internal
from canitorch.core.releases import ReleaseSet
from canitorch.render.blocks import Blocks
from canitorch.render.shown import Shown
from canitorch.source.files import Skipped
from canitorch.source.python.outline import Place


@dataclass(frozen=True)
class Located:
    path: str
    line: int
    cell: int | None  # of a notebook


@dataclass(frozen=True)
class Cause:
    case: str
    check: str
    title: str
    workaround: Workaround | None


@dataclass(frozen=True)
class Entry(Located):
    """One line, with the case behind it and what to write there."""

    column: int | None  # in characters, from 1
    end_column: int | None
    name: str
    keyword: str | None
    releases: list[str]
    case: str | None
    check: str | None
    cause_id: int | None  # its position in `causes`
    code: str | None
    replacement: str | None


@dataclass(frozen=True)
class FailingLine(Entry):
    effect: Literal["rules-out", "at-risk"]
    reported_working: list[str]
    sets_bound: bool


@dataclass(frozen=True)
class NotedLine(Entry):
    kind: str
    text: str
    minor: bool


@dataclass(frozen=True)
class LooseRequirement(Located):
    requirement: str
    admits_ruled_out: list[str]
    admits_at_risk: list[str]


@dataclass(frozen=True)
class ConflictingPins:
    summary: str
    places: list[Located]


@dataclass(frozen=True)
class ImportLine(Located):
    name: str
    present: ReleaseSet  # the library's versions
    moved_to: str | None


@dataclass(frozen=True)
class LibraryRange:
    package: str
    possible: ReleaseSet
    specifier: str | None
    imports: list[ImportLine]
    unmet_pins: list[Located]
    fails_beside: ReleaseSet  # releases of torch
    only_working: ReleaseSet | None
    first_import: Located


@dataclass(frozen=True)
class RemovedLine(Located):
    name: str
    package: str
    since: str
    is_certain: bool
    command: str | None


@dataclass(frozen=True)
class ExcusedLine(Located):
    name: str
    guard: Located | None


@dataclass(frozen=True, repr=False)
class CheckAnswer(Shown):
    written_for: WrittenFor | None
    best: str | None
    possible: ReleaseSet  # the releases that are not ruled out
    specifier: str | None
    at_risk: ReleaseSet
    ruled_out: ReleaseSet
    unmeasured: ReleaseSet
    targets: ReleaseSet | None
    from_: str | None
    to: str | None
    blocked_targets: ReleaseSet
    findings: list[FailingLine]
    already_failing: list[FailingLine]  # on both ends of a move
    notes: list[NotedLine]  # the minor ones only with --all
    causes: list[Cause]  # each once, for the lines to point to
    requirements: list[LooseRequirement]
    conflicts: list[ConflictingPins]
    libraries: list[LibraryRange]
    removed: list[RemovedLine]  # from Python or NumPy
    skipped: list[Skipped]
    files: int
    lines: int
    guarded_lines: int
    excused: list[ExcusedLine]
    view: Callable[[], Blocks] = internal()
    device: Device = DEVICE
    caveat: str = NO_PROOF

    @property
    def exit_code(self) -> ExitCode:
        if self.blocked_targets:
            return ExitCode.FINDING
        return ExitCode.COULD_NOT_RUN if any(e.is_code for e in self.skipped) else ExitCode.DONE


def check_answer(checked: CheckedCode, everything: bool) -> CheckAnswer:
    start, end = checked.move or (None, None)
    lines, notes = _Lines(checked), (e for e in checked.notes if everything or not e.change.minor)
    return CheckAnswer(
        written_for=checked.written_for,
        best=checked.best,
        possible=checked.possible,
        at_risk=checked.at_risk,
        ruled_out=checked.ruled_out,
        unmeasured=checked.unmeasured,
        targets=checked.targets,
        blocked_targets=checked.blocked_targets,
        skipped=checked.skipped,
        specifier=checked.possible.specifier,
        from_=start,
        to=end,
        findings=lines.failing(checked.findings),
        already_failing=lines.failing(checked.already_failing),
        notes=[line for note in notes for line in lines.noted(note)],
        causes=lines.causes,
        requirements=[
            LooseRequirement(
                *_at(each.place),
                each.text,
                checked.ruled_out.where(each.admits),
                checked.at_risk.where(each.admits),
            )
            for each in checked.declared
        ],
        conflicts=[
            ConflictingPins(each.summary, [Located(*_at(place)) for place in each.places])
            for each in checked.conflicts
        ],
        libraries=list(map(_library, checked.libraries)),
        removed=[
            RemovedLine(*_at(place), e.name, e.package, e.since, e.is_certain, e.command)
            for e in checked.removals
            for place in e.places
        ],
        files=checked.files,
        lines=checked.lines,
        guarded_lines=checked.guarded,
        excused=[
            ExcusedLine(*_at(place), name, guard and Located(*_at(guard)))
            for place, name, guard in checked.excused
        ],
        view=CheckView(checked, everything).blocks,
    )


def _library(found: LibraryImports) -> LibraryRange:
    lines = [
        ImportLine(*_at(place), each.name, each.present, each.moved_to)
        for each in found.imports
        for place in each.places
    ]
    unmet = [Located(*_at(each.place)) for each in found.unmet]
    possible = found.possible
    return LibraryRange(
        found.package,
        possible,
        possible.specifier,
        lines,
        unmet,
        found.fails_beside,
        found.only_working,
        Located(*_at(found.first_import)),
    )


class _Lines:
    """Gathers the causes on the way, so that each is stated once."""

    def __init__(self, checked: CheckedCode) -> None:
        self._checked = checked
        self.causes: list[Cause] = []

    def failing(self, findings: Sequence[Finding]) -> list[FailingLine]:
        checked = self._checked
        lines = [
            FailingLine(
                **self._entry(place, each, each.obstacle, checked.measured & each.obstacle.lacking),
                effect="rules-out" if each.rules_out else "at-risk",
                reported_working=each.reported_working,
                sets_bound=any(each is bound for bound in checked.bounds),
            )
            for each in findings
            for place in each.places
        ]
        return sorted(lines, key=lambda each: (each.path, each.cell or 0, each.line))

    def noted(self, note: Note) -> Iterator[NotedLine]:
        remark, releases = note.change, self._checked.known & note.change.releases
        for place in note.places:
            entry = self._entry(place, note, remark, releases)
            yield NotedLine(**entry, kind=remark.kind, text=remark.text, minor=remark.minor)

    def _entry(
        self, place: Place, found: Finding | Note, about: Obstacle | Remark, on: list[str]
    ) -> Json:
        edit = found.edits.get(place)
        link, number = link_at(found.link, place, edit), None
        if link:
            cause = Cause(link.case.id, link.repro.name, link.case.title, link.workaround)
            self.causes += [] if cause in self.causes else [cause]
            number = self.causes.index(cause)
        start, end = self._checked.columns.get((place, about.name), (0, 0))
        entry = Entry(
            *_at(place),
            column=start or None,
            end_column=end or None,
            name=about.name,
            keyword=about.keyword,
            releases=on,
            case=link.case.id if link else None,
            check=link.repro.name if link else None,
            cause_id=number,
            code=edit.code if edit else None,
            replacement=edit.replacement if edit else None,
        )
        return vars(entry)


def _at(place: Place) -> tuple[str, int, int | None]:
    return place.path, place.line, place.cell or None
