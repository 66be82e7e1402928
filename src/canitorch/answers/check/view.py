"""The answer of `check` for people: the summary first, and then the lines by what they do."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from canitorch.answers.check.case_links import Link
from canitorch.answers.check.checking import CheckedCode, Move
from canitorch.answers.check.findings import Edits, Finding, is_cpp, link_at
from canitorch.answers.check.library_imports import LibraryImports
from canitorch.answers.check.notes import Note
from canitorch.answers.check.removals import Removal
from canitorch.answers.check.summary import causes, silent_causes
from canitorch.answers.older import from_older_release
from canitorch.core.grouping import Item, grouped
from canitorch.core.releases import ReleaseSet
from canitorch.core.text import counted
from canitorch.render.blocks import GAP, Block, Blocks, Code, Heading, Line, quoted
from canitorch.source.matching import PatternMatch
from canitorch.source.python.outline import Place

SHOWN_PLACES = 3
SHOWN_ENTRIES = 15
SHOWN_IMPORTS = 6
NOTE_SECTIONS = {
    "Lines that fail in some circumstances": ("conditional", "cuda"),
    "Lines that change silently": ("behaviour", "default", "values"),
    "Lines that warn": ("deprecated",),
}


NO_PROOF = '"Not ruled out" is no proof: the code was read, not run. `canitorch try` runs it.'


class CheckView:
    def __init__(self, checked: CheckedCode, everything: bool) -> None:
        self.checked, self.everything = checked, everything

    def blocks(self) -> Blocks:
        self._told: set[tuple[Place, str]] = set()
        self._explained: set[tuple[str, str, bool]] = set()
        if self.checked.move:
            yield from self._move(self.checked.move)
        elif self.checked.targets:
            yield from self._targets(self.checked.targets)
        else:
            yield from (*self._summary(), *self._cautions(), *self._range())
        yield from (*self._libraries(), *self._removals(), *self._requirements())
        yield from (*self._notes(), *self._coverage())

    def _summary(self) -> Blocks:
        checked, written, newest = self.checked, self.checked.written_for, self.checked.measured[-1]
        is_unmeasured = written and set(written.releases).isdisjoint(checked.measured)
        if written:
            releases = (
                checked.known.of(written.releases) or f"a release before {checked.measured[0]}"
            )
            older = (
                " or older" if written.releases and is_unmeasured and not written.is_pinned else ""
            )
            told = f"Written for: {releases}{older}  ({_one_line(written.evidence)})"
            yield Line(told, style="strong")
        if written and written.is_pinned and is_unmeasured:
            closest = f" Of the measured, {checked.best} is closest" if checked.best else ""
            best, style = f"its pin, which is not measured.{closest}", ""
        elif not checked.best:
            best, style = "none. No measured release can run all of this.", "bad"
        elif left := causes(checked.findings, checked.best):
            closest = f"the closest is {checked.best}, with {counted(len(left), 'thing')} to change"
            best, style = f"none is clear of risk; {closest}", "caution"
        else:
            best, style = checked.best, "good"
        yield Line(f"Best unchanged: {best}", style=f"strong {style}")
        silent = len(silent_causes(checked.notes, newest))
        more = f"; {counted(silent, 'silent change')}" if silent else ""
        yield Line(f"For {newest}: {self._work(newest)}{more}", style="strong")
        if possible := checked.possible:
            yield Line(f"Not ruled out: {possible}  (torch{possible.specifier})", style="good")
        if checked.at_risk:
            yield Line(f"Of these, at risk: {checked.at_risk}", style="caution")

    def _work(self, torch: str) -> str:
        findings = self.checked.findings
        places = {p for each in findings if torch in each.obstacle.lacking for p in each.places}
        if not places:
            return "no line was found that fails"
        things = counted(len(causes(findings, torch)), "thing")
        return f"{things} to change, on {counted(len(places), 'line')}"

    def _cautions(self) -> Blocks:
        for summary, places in self.checked.conflicts:
            where = ", ".join(map(_one_line, places))
            yield Line(f"Pins that cannot be met ({where}): {summary}", style="strong bad")
        for library in self.checked.libraries:
            for pin in library.unmet:
                told = f"{pin.text} lacks names that the code imports"
                yield Line(
                    f"Pin that does not fit ({_one_line(pin.place)}): {told}", style="strong bad"
                )
        if paths := {each.path for each in self.checked.skipped}:
            files = counted(len(paths), "file")
            yield Line(f"Not read, or only in part: {files}, listed under Skipped", style="caution")

    def _range(self) -> Blocks:
        checked, newest = self.checked, self.checked.measured[-1]
        bounds = set(map(_entry_of, checked.bounds))
        ranked = sorted(checked.findings, key=lambda each: not each.rules_out)
        title = "Lines that set the bounds" if checked.possible else "Lines in conflict"
        yield from self._findings(title, [each for each in ranked if _entry_of(each) in bounds])
        others = [each for each in ranked if _entry_of(each) not in bounds]
        cases = {n.link.case.id for n in checked.notes if n.link and n.is_silent_on(newest)}
        work = [f for f in others if newest in f.obstacle.lacking or f.cause in cases]
        yield from self._findings(f"{'More to' if bounds else 'To'} change for {newest}", work)
        listed = set(map(_entry_of, work))
        rest = [each for each in others if _entry_of(each) not in listed]
        ruling = {_entry_of(each) for each in rest if each.rules_out}
        title = "Other lines that rule releases out"
        yield from self._findings(title, [each for each in rest if _entry_of(each) in ruling])
        risks = [each for each in rest if _entry_of(each) not in ruling and self._is_telling(each)]
        risks.sort(key=lambda each: -len(checked.possible & each.obstacle.lacking))
        yield from self._findings("At risk on older releases: lines that fail if they run", risks)

    def _is_telling(self, risk: Finding) -> bool:
        is_moot = risk.obstacle.lacking.issubset(self.checked.ruled_out)
        return bool(self.everything or risk.obstacle.repro or not is_moot)

    def _targets(self, targets: ReleaseSet) -> Blocks:
        for title, releases, style in (
            ("Ruled out", targets & self.checked.ruled_out, "bad"),
            (
                "At risk",
                (self.checked.blocked_targets & targets) - self.checked.ruled_out,
                "caution",
            ),
            ("Not ruled out", targets - self.checked.blocked_targets, "good"),
        ):
            if releases:
                yield Line(f"{title}: {releases}", style=f"strong {style}")
        yield from (*self._cautions(), *self._failing())

    def _move(self, move: Move) -> Blocks:
        notes = [each for each in self.checked.notes if not each.change.minor]
        may, silent, warning = (
            sum(each.change.kind in kinds for each in notes) for kinds in NOTE_SECTIONS.values()
        )
        parts = [self._work(move[1]), counted(silent, "silent change")]
        parts += [counted(warning, "new warning"), *([f"{may} more that may break"] if may else [])]
        yield Line(f"From {move[0]} to {move[1]}: {'; '.join(parts)}", style="strong")
        on_both = self.checked.already_failing
        if places := {place for each in on_both for place in each.places}:
            lines = counted(len(places), "line")
            yield Line(f"Failing on both, and left out: {lines}", style="caution")
        yield from (*self._cautions(), *self._failing())
        yield from self._findings("Lines that fail on both", on_both if self.everything else [])

    def _failing(self) -> Blocks:
        for title, is_sure in (("Lines that fail", True), ("Lines that fail if they run", False)):
            own = [each for each in self.checked.findings if each.rules_out == is_sure]
            yield from self._findings(title, own)

    def _findings(self, title: str, findings: Sequence[Finding]) -> Blocks:
        alike = list(grouped((_entry_of(each), each) for each in findings).values())
        return self._section(title, alike, self._finding)

    def _finding(self, alike: Sequence[Finding]) -> Blocks:
        first, obstacle = alike[0], alike[0].obstacle
        told = f"fails on {self.checked.describe(obstacle.name, obstacle.lacking)}"
        if first.reported_working:
            told = from_older_release(first.reported_working)
        elif obstacle.never and not first.link:
            told = "is in no measured release"
        story = f"; {first.story}" if first.story else ""
        places = list(dict.fromkeys(place for each in alike for place in each.places))
        edits = {place: edit for each in alike for place, edit in each.edits.items()}
        yield from self._entry(places, obstacle.subject, f" {told}{story}", first.link, edits)
        if first.link and obstacle.repro:
            self._told.update((place, first.link.case.id) for place in places)

    def _section(
        self, title: str, entries: Sequence[Item], view: Callable[[Item], Iterable[Block]]
    ) -> Blocks:
        is_cut = len(entries) > SHOWN_ENTRIES and not (self.everything or self.checked.targets)
        if entries:
            more = f" ({SHOWN_ENTRIES} of {len(entries)}; --all shows the rest)" if is_cut else ""
            yield Heading(title + more)
        for each in entries[: SHOWN_ENTRIES if is_cut else None]:
            yield from view(each)

    def _entry(
        self, places: Sequence[Place], subject: str, told: str, link: Link | None, edits: Edits
    ) -> Blocks:
        """Apart for Python and for C++."""
        by_language = grouped((is_cpp(each, edits.get(each)), each) for each in places)
        for in_cpp, (first, *others) in by_language.items():
            edit = edits.get(first)
            yield Line(
                f"{_one_line(first)}: {f'`{edit.code}`' if edit else subject}{told}", indent=2
            )
            if own := link_at(link, first, edit):
                yield Line(f"case: {own.case.title} (canitorch show {own.case.id})", indent=6)
            if replacement := edit and edit.replacement:
                yield Line("write: ", quoted(replacement), style="code", indent=6)
            if own and (key := (own.case.id, own.repro.name, in_cpp)) not in self._explained:
                self._explained.add(key)
                yield from _remedy(own, edit if replacement else None)
            yield from (Line(e, style="faint", indent=6) for e in self._also(others, edits))

    def _also(self, places: Sequence[Place], edits: Edits) -> Iterator[str]:
        shown = places[: None if self.everything else SHOWN_PLACES - 1]
        if self.everything and any(map(edits.get, shown)):
            for place in shown:
                own = edits.get(place)
                write = f": write {own.replacement}" if own and own.replacement else ""
                yield f"also {_one_line(place)}{write}"
        elif shown:
            more = f" and {len(places) - len(shown):,} more" if shown != places else ""
            yield f"also {', '.join(map(_one_line, shown))}{more}"

    def _libraries(self) -> Blocks:
        shown = [
            each
            for each in self.checked.libraries
            if self.everything
            or each.is_telling
            or each.fails_beside & (self.checked.targets or ())
        ]
        return self._section(
            "Libraries, by the imports read from their wheels", shown, self._library
        )

    def _library(self, found: LibraryImports) -> Blocks:
        told = f"{found.package}: no version has all of these"
        if possible := found.possible:
            told = f"{found.package}: {possible}  ({found.package}{possible.specifier})"
        yield Line(told, style="strong", indent=2)
        if failing := found.fails_beside & (self.checked.targets or ()):
            yield Line(
                f"All of those that were run failed beside torch {failing}.", style="bad", indent=6
            )
        if found.only_working and self.checked.targets:
            beside = f"Beside torch {self.checked.targets[-1]} its newest fails"
            yield Line(f"{beside}, and only these ran: {found.only_working}", style="bad", indent=6)
        newest = possible.known[-1]
        imports = sorted(found.imports, key=lambda each: newest not in each.missing)
        limit = None if self.everything else SHOWN_IMPORTS
        for name, (first, *others), present, _, moved_to in imports[:limit]:
            more = f" and {len(others)} more" if others else ""
            yield Line(f"{_one_line(first)}{more}: {name} is in {present}", indent=6)
            if moved_to:
                yield Line(f"in {newest}: ", quoted(moved_to), style="code", indent=10)
        if left := len(imports) - len(imports[:limit]):
            yield Line(f"--all adds {counted(left, 'import')}.", style="faint", indent=6)

    def _removals(self) -> Blocks:
        return self._section("Gone from Python or NumPy", self.checked.removals, self._removal)

    def _removal(self, found: Removal) -> Blocks:
        first, *others = found.places
        which = ", and these releases take no older one" if found.is_certain else ""
        told = f"{found.name} is gone from {found.package} {found.since}{which}"
        yield Line(f"{_one_line(first)}: {told}", indent=2)
        if found.command:
            yield Line("this mends it: ", quoted(found.command), style="code", indent=6)
        yield from (Line(each, style="faint", indent=6) for each in self._also(others, {}))

    def _requirements(self) -> Blocks:
        checked, lines = self.checked, []
        for pin in () if checked.move else checked.declared:
            kinds = {"ruled out": checked.ruled_out, "at risk": checked.at_risk}
            told = [f"{on} ({k})" for k, each in kinds.items() if (on := each.where(pin.admits))]
            if told:
                lines.append(f"{_one_line(pin.place)}: {pin.text} admits {' and '.join(told)}")
        return self._section("Declared requirements that admit too much", lines, _indented)

    def _notes(self) -> Blocks:
        notes = [each for each in self.checked.notes if self.everything or not each.change.minor]
        for title, kinds in NOTE_SECTIONS.items():
            own = [each for each in notes if each.change.kind in kinds and self._untold(each)]
            yield from self._section(title, sorted(own, key=lambda e: not e.link), self._note)
        if minor := len(self.checked.notes) - len(notes):
            rare = ", or values for rare inputs" if self.checked.move else ""
            more = f"--all adds {counted(minor, 'minor change')}: defaults in form{rare}."
            yield from (GAP, Line(more, style="faint"))

    def _note(self, note: Note) -> Blocks:
        remark = note.change
        return self._entry(
            self._untold(note), remark.name, f": {remark.text}", note.link, note.edits
        )

    def _untold(self, note: Note) -> list[Place]:
        case = note.link.case.id if note.link else ""
        return [place for place in note.places if (place, case) not in self._told]

    def _coverage(self) -> Blocks:
        checked = self.checked
        excused = [
            f"{_one_line(place)}: {subject}, "
            + (f"by {_one_line(guard)}" if guard else "since the code supplies it")
            for place, subject, guard in (checked.excused if self.everything else ())
        ]
        yield from self._section("Excused by a guard", excused, _indented)
        skipped = [f"{_one_line(each.path)}: {each.reason}" for each in checked.skipped]
        yield from self._section("Skipped", skipped, _indented)
        read = f"Read {counted(checked.lines, 'line')} in {counted(checked.files, 'file')}."
        if checked.guarded:
            read += f" Guards excuse {counted(checked.guarded, 'line')}."
        if checked.unmeasured:
            read += f" Not measured: {checked.unmeasured}."
        yield from (GAP, Line(read, style="faint"), Line(NO_PROOF, style="faint"))


def _remedy(link: Link, written: PatternMatch | None) -> Blocks:
    """A line that was chosen among several forms stands alone: the workaround may be another."""
    if link.workaround:
        fix = link.workaround.fix
        if not (written and len(written.forms) > 1):
            yield Line(f"workaround: {fix.what} {fix.evidence}", indent=6)
        if fix.command and not written:
            yield Code(fix.command, 8)
        if fix.caution:
            yield Line(f"caution: {fix.caution}", style="caution", indent=6)
    elif link.repro.no_workaround:
        yield Line(link.repro.no_workaround, indent=6)


def _indented(text: str) -> list[Line]:
    return [Line(text, indent=2)]


def _entry_of(finding: Finding) -> tuple[str, frozenset[str]]:
    """Lines that fail on the same releases for one cause are listed together."""
    return finding.cause, finding.obstacle.lacking


def _one_line(place: Place | str) -> str:
    return str(place).replace("\n", " ")
