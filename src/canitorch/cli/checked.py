"""Prints the answer of `check`."""

import textwrap
from collections.abc import Collection, Sequence

from canitorch.check.answer import CheckAnswer, Move
from canitorch.check.document import NO_PROOF
from canitorch.check.findings import Edits, Finding, is_cpp, link_at
from canitorch.check.links import Link
from canitorch.check.notes import Note
from canitorch.check.outline import Place
from canitorch.check.summary import causes, silent_causes
from canitorch.cli.output import say
from canitorch.common.grouping import grouped
from canitorch.common.text import counted
from canitorch.lookup.older import from_older_release
from canitorch.matrix.ranges import describe, specifier

SHOWN_PLACES = 3
SHOWN_ENTRIES = 15
NOTE_SECTIONS = {
    "Lines that fail in some circumstances": ("conditional", "cuda"),
    "Lines that change silently": ("behaviour", "default", "values"),
    "Lines that warn": ("deprecated",),
}


class CheckPrinter:
    def __init__(self, answer: CheckAnswer, everything: bool) -> None:
        self.answer = answer
        self.everything = everything
        self._told: set[tuple[Place, str]] = set()
        self._explained: set[tuple[str, str, bool]] = set()

    def print(self) -> None:
        if self.answer.move:
            self._move(self.answer.move)
        elif self.answer.targets:
            self._targets(self.answer.targets)
        else:
            self._summary()
            self._range()
        self._requirements()
        self._notes()
        self._coverage()

    def _releases(self, members: Collection[str]) -> str:
        return describe(members, self.answer.known)

    def _summary(self) -> None:
        answer, newest = self.answer, self.answer.measured[-1]
        if written := answer.written_for:
            releases = self._releases(written.releases) or f"a release before {answer.measured[0]}"
            is_unmeasured = written.releases and set(written.releases).isdisjoint(answer.measured)
            if is_unmeasured and not written.is_pinned:
                releases += " or older"
            say(f"Written for: {releases}  ({_one_line(written.evidence)})", "bold")
        if written and written.is_pinned and set(written.releases).isdisjoint(answer.measured):
            measured = f"Of the measured, {answer.best} is closest" if answer.best else ""
            say(f"Best unchanged: its pin, which is not measured. {measured}".rstrip(), "bold")
        elif not answer.best:
            say("Best unchanged: none. No measured release can run all of this.", "bold red")
        elif left := causes(answer.findings, answer.best):
            closest = f"the closest is {answer.best}, with {counted(len(left), 'thing')} to change"
            say(f"Best unchanged: none is clear of risk; {closest}", "bold yellow")
        else:
            say(f"Best unchanged: {answer.best}", "bold green")
        silent = len(silent_causes(answer.notes, newest))
        more = f"; {counted(silent, 'silent change')}" if silent else ""
        say(f"For {newest}: {self._work(newest)}{more}", "bold")
        if answer.possible:
            pip = specifier(answer.possible, answer.known)
            say(f"Not ruled out: {self._releases(answer.possible)}  (torch{pip})", "green")
        if answer.at_risk:
            say(f"Of these, at risk: {self._releases(answer.at_risk)}", "yellow")
        self._cautions()

    def _work(self, torch: str) -> str:
        findings = self.answer.findings
        places = {p for each in findings if torch in each.obstacle.lacking for p in each.places}
        if not places:
            return "no line was found that fails"
        things = counted(len(causes(findings, torch)), "thing")
        return f"{things} to change, on {counted(len(places), 'line')}"

    def _cautions(self) -> None:
        for conflict in self.answer.conflicts:
            places = ", ".join(map(_one_line, conflict.places))
            say(f"Pins that cannot be met ({places}): {conflict.summary}", "bold red")
        if paths := {each.path for each in self.answer.skipped}:
            say(
                f"Not read, or only in part: {counted(len(paths), 'file')}, listed under Skipped",
                "yellow",
            )

    def _range(self) -> None:
        answer, newest = self.answer, self.answer.measured[-1]
        bounds = set(map(_entry_of, answer.bounds))
        ranked = sorted(answer.findings, key=lambda each: not each.rules_out)
        title = "Lines that set the bounds" if answer.possible else "Lines in conflict"
        self._findings(title, [each for each in ranked if _entry_of(each) in bounds])
        others = [each for each in ranked if _entry_of(each) not in bounds]
        cases = {n.link.case.id for n in answer.notes if n.link and n.is_silent_on(newest)}
        work = [f for f in others if newest in f.obstacle.lacking or f.cause in cases]
        self._findings(f"{'More to' if bounds else 'To'} change for {newest}", work)
        listed = set(map(_entry_of, work))
        rest = [each for each in others if _entry_of(each) not in listed]
        ruling = {_entry_of(each) for each in rest if each.rules_out}
        self._findings(
            "Other lines that rule releases out", [f for f in rest if _entry_of(f) in ruling]
        )
        risks = [
            each
            for each in rest
            if _entry_of(each) not in ruling
            and (
                self.everything
                or each.obstacle.repro
                or not each.obstacle.lacking.issubset(answer.ruled_out)
            )
        ]
        risks.sort(key=lambda each: -len(each.obstacle.lacking.intersection(answer.possible)))
        self._findings("At risk on older releases: lines that fail if they run", risks)

    def _targets(self, targets: Sequence[str]) -> None:
        answer = self.answer
        if ruled_out := [torch for torch in targets if torch in answer.ruled_out]:
            say(f"Ruled out: {self._releases(ruled_out)}", "bold red")
        if at_risk := [torch for torch in targets if torch in answer.at_risk]:
            say(f"At risk: {self._releases(at_risk)}", "bold yellow")
        if clear := [torch for torch in targets if torch not in answer.blocked_targets]:
            say(f"Not ruled out: {self._releases(clear)}", "bold green")
        self._cautions()
        self._failing()

    def _move(self, move: Move) -> None:
        answer = self.answer
        notes = [each for each in answer.notes if not each.change.minor]
        may, silent, warning = (
            sum(each.change.kind in kinds for each in notes) for kinds in NOTE_SECTIONS.values()
        )
        parts = [counted(silent, "silent change"), counted(warning, "new warning")]
        if may:
            parts.append(f"{may} more that may break")
        say(f"From {move[0]} to {move[1]}: {self._work(move[1])}; {'; '.join(parts)}", "bold")
        if places := {place for each in answer.already_failing for place in each.places}:
            say(f"Failing on both, and left out: {counted(len(places), 'line')}", "yellow")
        self._cautions()
        self._failing()
        self._findings("Lines that fail on both", answer.already_failing * self.everything)

    def _failing(self) -> None:
        findings = self.answer.findings
        self._findings("Lines that fail", [each for each in findings if each.rules_out])
        self._findings("Lines that fail if they run", [f for f in findings if not f.rules_out])

    def _findings(self, title: str, findings: Sequence[Finding]) -> None:
        alike = grouped((_entry_of(each), each) for each in findings)
        for group in list(alike.values())[: self._section(title, len(alike))]:
            first, obstacle = group[0], group[0].obstacle
            told = f"fails on {self.answer.describe(obstacle.name, obstacle.lacking)}"
            if first.reported_working:
                told = from_older_release(first.reported_working)
            elif obstacle.never and not first.link:
                told = "is in no measured release"
            if first.story:
                told += f"; {first.story}"
            places = list(dict.fromkeys(place for each in group for place in each.places))
            edits = {place: edit for each in group for place, edit in each.edits.items()}
            self._entry(places, obstacle.subject, f" {told}", first.link, edits)
            if first.link and obstacle.repro:
                self._told.update((place, first.link.case.id) for place in places)

    def _section(self, title: str, entries: int) -> int:
        """Prints the heading, and says how many entries to show."""
        cut = entries > SHOWN_ENTRIES and not (self.everything or self.answer.targets)
        if entries:
            more = f" ({SHOWN_ENTRIES} of {entries}; --all shows the rest)" if cut else ""
            say(f"\n{title}{more}", "bold")
        return SHOWN_ENTRIES if cut else entries

    def _entry(
        self, places: Sequence[Place], subject: str, told: str, link: Link | None, edits: Edits
    ) -> None:
        for own in grouped((is_cpp(each, edits.get(each)), each) for each in places).values():
            self._lines(own, subject, told, link_at(link, own[0], edits.get(own[0])), edits)

    def _lines(
        self, places: Sequence[Place], subject: str, told: str, link: Link | None, edits: Edits
    ) -> None:
        """All in one language."""
        edit = edits.get(places[0])
        say(f"  {_one_line(places[0])}: {f'`{edit.code}`' if edit else subject}{told}")
        if link:
            say(f"      case: {link.case.title} (canitorch show {link.case.id})")
        if edit and edit.replacement:
            say(f"      write: {edit.replacement}", "cyan")
        key = link and (link.case.id, link.repro.name, is_cpp(places[0], edit))
        if link and key and key not in self._explained:
            self._explained.add(key)
            self._remedy(link, with_code=not (edit and edit.replacement))
        others = places[1 : None if self.everything else SHOWN_PLACES]
        if self.everything and any(map(edits.get, others)):
            for place in others:
                own = edits.get(place)
                write = f": write {own.replacement}" if own and own.replacement else ""
                say(f"      also {_one_line(place)}{write}", "dim")
        elif others:
            hidden = len(places) - 1 - len(others)
            more = f" and {hidden:,} more" if hidden else ""
            say(f"      also {', '.join(map(_one_line, others))}{more}", "dim")

    def _remedy(self, link: Link, with_code: bool) -> None:
        if workaround := link.workaround:
            say(f"      workaround: {workaround.advice} {workaround.evidence}")
            if with_code and workaround.code:
                say(textwrap.indent(workaround.code, " " * 8), "cyan")
            if workaround.check.caution:
                say(f"      caution: {workaround.check.caution}", "yellow")
        elif link.repro.no_workaround:
            say(f"      {link.repro.no_workaround}")

    def _requirements(self) -> None:
        answer, lines = self.answer, []
        for declared in () if answer.move else answer.declared:
            kinds = {"ruled out": answer.ruled_out, "at risk": answer.at_risk}
            admitted = {kind: list(filter(declared.admits, each)) for kind, each in kinds.items()}
            told = [f"{self._releases(each)} ({kind})" for kind, each in admitted.items() if each]
            if told:
                place = _one_line(declared.place)
                lines.append(f"  {place}: {declared.text} admits {' and '.join(told)}")
        for line in lines[: self._section("Declared requirements that admit too much", len(lines))]:
            say(line)

    def _notes(self) -> None:
        notes = [each for each in self.answer.notes if self.everything or not each.change.minor]
        for title, kinds in NOTE_SECTIONS.items():
            untold = [(n, self._untold(n)) for n in notes if n.change.kind in kinds]
            own = sorted((each for each in untold if each[1]), key=lambda e: e[0].link is None)
            for note, places in own[: self._section(title, len(own))]:
                self._entry(
                    places, note.change.name, f": {note.change.text}", note.link, note.edits
                )
        if minor := len(self.answer.notes) - len(notes):
            rare = ", or values for rare inputs" if self.answer.move else ""
            say(f"\n--all adds {counted(minor, 'minor change')}: defaults in form{rare}.", "dim")

    def _untold(self, note: Note) -> list[Place]:
        case = note.link.case.id if note.link else ""
        return [place for place in note.places if (place, case) not in self._told]

    def _coverage(self) -> None:
        answer = self.answer
        excused = answer.excused * self.everything
        for place, subject, guard in excused[: self._section("Excused by a guard", len(excused))]:
            by = f"by {_one_line(guard)}" if guard else "since the code supplies it"
            say(f"  {_one_line(place)}: {subject}, {by}")
        for each in answer.skipped[: self._section("Skipped", len(answer.skipped))]:
            say(f"  {_one_line(each.path)}: {each.reason}")
        read = f"Read {counted(answer.lines, 'line')} in {counted(answer.files, 'file')}."
        if answer.guarded:
            read += f" Guards excuse {counted(answer.guarded, 'line')}."
        if answer.unmeasured:
            read += f" Not measured: {self._releases(answer.unmeasured)}."
        say(f"\n{read}\n{NO_PROOF}", "dim")


def _entry_of(finding: Finding) -> tuple[str, frozenset[str]]:
    """Lines that fail on the same releases for one cause are listed together."""
    return finding.cause, finding.obstacle.lacking


def _one_line(place: Place | str) -> str:
    return str(place).replace("\n", " ")
