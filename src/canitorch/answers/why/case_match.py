"""A case that fits a paste: what its repro does on each release, and what to do."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from canitorch.answers.fixes.allow_list import for_refused, refused_in
from canitorch.answers.fixes.remedy import (
    ANALOGUE,
    Pin,
    Remedy,
    Workaround,
    host_history_in_words,
    remedy_for,
)
from canitorch.answers.show.story import reported_line
from canitorch.answers.why import fitting
from canitorch.answers.why.index import KnownMessage, known_messages
from canitorch.answers.why.ranking import Evidence, Hit, Query
from canitorch.core.grouping import grouped
from canitorch.core.matrix.model import CellKey, Device, Target
from canitorch.core.published import internal
from canitorch.core.releases import ReleaseSet
from canitorch.render.blocks import Blocks, Line, Prose, Styled
from canitorch.subjects.cases.history import History, histories, host_history
from canitorch.subjects.cases.model import KINDS, Case, ChangeKind, Check, Reported
from canitorch.subjects.cases.table import Table
from canitorch.subjects.cases.verdicts import Status, Verdict

WITHOUT_A_FIX = "without a fix"
NOT_EXPLAINED = "That does not explain your error: the cause may differ."


@dataclass(frozen=True)
class KnownWording:
    message: str
    measured: dict[Target, ReleaseSet]
    without_gpu: dict[Target, ReleaseSet]
    reported: dict[Target, ReleaseSet]


@dataclass(frozen=True)
class CaseMatch:
    case: str
    check: str  # the repro that fits, of which all that follows speaks
    title: str
    by: Evidence  # what was found in the text
    doubt: str | None  # a sentence, if the evidence is weak
    cause: str
    change: ChangeKind | None
    sources: Sequence[str]
    releases: dict[Device, dict[Status, ReleaseSet]]  # those measured, by device and status
    without_gpu: dict[str, ReleaseSet]  # by the outcome of CUDA's host code, where no GPU has run
    reported: Sequence[Reported]  # what its threads claim
    wordings: list[KnownWording]  # the known messages that read as the paste does
    on_torch: dict[Device, Verdict] | None  # on the user's release, by device
    code: str
    workarounds: list[Workaround]  # the best first
    no_workaround: str | None
    pins: list[Pin]
    remedy: Remedy = internal()
    is_weak: bool = internal()  # the message alone fits, so no release is blamed
    table: Table = internal()

    def view(self, release: str | None, stated: Sequence[str]) -> Blocks:
        """The cause and what to do. Its story is for `show`."""
        kind = KINDS.get(self.change)
        yield Line(Styled(self.title, "strong"), f" ({kind})" if kind else "")
        yield from self.remedy.view()
        if self.doubt:
            yield Prose(self.doubt, style="caution")
        yield from self._history(release, stated)

    def _history(self, release: str | None, stated: Sequence[str]) -> Blocks:
        table, repro, hosted = self.table, self.remedy.repro, self.without_gpu
        case = next(each for each in table.cases if each.id == self.case)
        measured = histories(table, case, repro)
        whose = "The case's own code, not yours, on" if self.is_weak else "Measured on"
        for history in measured:
            by_label = table.known.grouped((e.label, t) for e in history.eras() for t in e.releases)
            told = "; ".join(f"{label} {releases}" for label, releases in by_label.items())
            where = f"{history.device}, {ANALOGUE}" if repro.is_analogue else history.device
            yield Prose(f"{whose} {where}: {told}.")
        is_for_cuda = not measured or any(e.without_gpu and not e.measured for e in self.wordings)
        if is_for_cuda and (in_words := host_history_in_words(table, hosted)):
            yield Prose(f"cuda, host code run without a GPU: {in_words}", style="aside")
        elif not measured:
            device = repro.device or "cpu"
            yield Line(f"{Status.NOT_RUN} on {device}: {table.default_reason(device)}")
        seen = {(torch, each.device) for each in measured for torch in each.verdicts}
        seen |= {(t, "cuda") for outcome in ("raises", "no-error") for t in hosted.get(outcome, ())}
        claims = grouped(
            ((claim.status, claim.device), torch)
            for claim in case.claims_about(repro)
            for torch in claim.torch
            if (torch, claim.device) not in seen
        )
        yield from (reported_line(0, *claim, dict.fromkeys(on)) for claim, on in claims.items())
        if release:
            whose = ", as the text says" if stated else ""
            yield Prose(f"Your {release}{whose}, {WITHOUT_A_FIX}: {self._on(release)}")
        elif stated:
            named = " and ".join(stated[:5])
            yield Prose(f"The text names torch {named}, not one known release: give --torch.")

    def _on(self, release: str) -> str:
        case = next(each for each in self.table.cases if each.id == self.case)
        told, is_ok = on_releases(self.table, case, self.remedy.repro)[release]
        is_for_cuda = any(each.without_gpu and not each.measured for each in self.wordings)
        return f"{told} {NOT_EXPLAINED}" if is_ok and not is_for_cuda else told


def on_releases(table: Table, case: Case, check: Check) -> dict[str, tuple[str, bool]]:
    """What it does on each known release as a sentence, and whether it is simply ok there."""
    measured, hosted = histories(table, case, check), host_history(table, case, check)

    def on(release: str) -> tuple[str, bool]:
        verdicts = {h.device: h.verdicts[release] for h in measured if release in h.verdicts}
        told = [f"{each.label} on {device}" for device, each in verdicts.items()]
        told += [
            f"{outcome.replace('-', ' ')} without a GPU ({table.matrix.builds_of([release])})"
            for outcome, releases in hosted.items()
            if release in releases and outcome != "unknown"
        ]
        is_ok = {each.status for each in verdicts.values()} == {Status.OK}
        return f"{', '.join(told) or 'not measured'}.", is_ok

    return {release: on(release) for release in table.known}


def case_matches(
    table: Table, hits: Sequence[Hit], query: Query, release: str | None
) -> list[CaseMatch]:
    cases, seen = {case.id: case for case in table.cases}, known_messages(table)
    return [_match(table, cases[hit.case], hit, seen[hit.case], query, release) for hit in hits]


def _match(
    table: Table, case: Case, hit: Hit, seen: list[KnownMessage], query: Query, release: str | None
) -> CaseMatch:
    wordings, devices = fitting.wordings_of(seen, hit, query), table.matrix.devices
    repro = fitting.fitting_repro(table, case, wordings, query, release)
    wordings = [each for each in wordings if repro.name in each.checks]
    ran = {cell for each in wordings for cell in each.measured | each.without_gpu}
    needed_on = [release] if release else {cell.torch for cell in ran}
    remedy = remedy_for(table, case, repro, needed_on, hit.by == "warning")
    # A wording that only CUDA gives is a CUDA fault, whatever the CPU does with that code.
    blamed = {cell.device for cell in ran.union(*(e.reported for e in wordings))} or devices
    pins = [pin for pin in remedy.pins if pin.device in blamed and not hit.is_weak]
    remedy = for_refused(replace(remedy, pins=pins), refused_in(query.excerpt))

    def by_device(cells: Collection[CellKey]) -> dict[Target, ReleaseSet]:
        return table.known.grouped((device, torch) for torch, device in sorted(cells))

    return CaseMatch(
        case=case.id,
        check=repro.name,
        title=case.title,
        by=hit.by,
        doubt=hit.doubt,
        cause=case.cause,
        change=repro.change,
        sources=case.meta.sources,
        releases={device: History(table, case, repro, device).by_status() for device in devices},
        without_gpu=host_history(table, case, repro),
        reported=case.meta.reported,
        wordings=[
            KnownWording(
                each.message, *map(by_device, (each.measured, each.without_gpu, each.reported))
            )
            for each in wordings
        ],
        on_torch={d: table.result(case, repro, release, d).verdict for d in devices}
        if release
        else None,
        code=remedy.code,
        workarounds=remedy.workarounds,
        no_workaround=remedy.repro.no_workaround,
        pins=remedy.pins,
        remedy=remedy,
        is_weak=hit.is_weak,
        table=table,
    )
