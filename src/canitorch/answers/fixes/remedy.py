"""What to do about one repro: a change of code first, and a pin second."""

from collections.abc import Collection, Mapping, Set
from dataclasses import dataclass, replace
from functools import cached_property

from canitorch.answers.fixes.fix import Fix
from canitorch.core.matrix.model import Device
from canitorch.core.published import internal, published
from canitorch.core.releases import ReleaseSet
from canitorch.render.blocks import Blocks, Line, Prose
from canitorch.subjects.cases.history import History, histories, host_history
from canitorch.subjects.cases.model import Case, Check
from canitorch.subjects.cases.snippets import key_lines
from canitorch.subjects.cases.table import Table
from canitorch.subjects.cases.verdicts import FAILING, Status

NONE_IS_OK = "none of the case's is ok where you need it."
ANALOGUE = "with the meta device in place of a GPU"


@dataclass(frozen=True)
class Workaround:
    name: str
    summary: str
    code: str
    only_if: str | None
    caution: str | None
    verified: dict[Device, ReleaseSet]  # the releases on which it gave the right result
    fix: Fix = internal()
    quiet: frozenset[str] = internal()  # the verified releases on which it did not warn
    failing: frozenset[str] = internal()  # or it needs what the release lacks
    no_error_without_gpu: frozenset[str] = internal()  # which verifies nothing

    @published
    def verified_on(self) -> ReleaseSet:
        """On the CPU."""
        return self.verified.get("cpu", ReleaseSet())

    @property
    def releases(self) -> set[str]:
        return {torch for each in self.verified.values() for torch in each}


@dataclass(frozen=True)
class Pin:
    device: Device
    specifier: str
    caution: str | None


@dataclass(frozen=True)
class Remedy:
    repro: Check
    code: str  # that fails
    listed: list[Workaround]  # in the case's order
    needed: frozenset[str]  # the releases that it is for
    pins: list[Pin]
    no_pin: str | None  # a sentence, where it is known that no release will do

    def on(self, releases: Collection[str]) -> "Remedy":
        return replace(self, needed=frozenset(releases)) if releases else self

    @property
    def workarounds(self) -> list[Workaround]:
        """The best first."""
        return sorted(self.listed, key=lambda each: _merit(each, self.needed), reverse=True)

    @cached_property
    def best(self) -> Workaround | None:
        return best_workaround(self.listed, self.needed)

    @property
    def is_verified(self) -> bool:
        """The best gave the right result on a release that needs it."""
        return bool(self.best and self.best.releases & self.needed)

    @cached_property
    def fix(self) -> Fix | None:
        if not (best := self.best):
            return None
        doubt = ""
        if self.is_verified and not best.quiet & self.needed:
            doubt = " It warns where you need it."
        elif best.verified and not self.is_verified:
            doubt = " Not where you need it."
        return replace(best.fix, evidence=f"{best.fix.evidence}{doubt}")

    @property
    def no_fix(self) -> str:
        """Empty where there is a fix."""
        reason = self.repro.no_workaround or (NONE_IS_OK if self.listed else "none is known.")
        return "" if self.best else f"No workaround: {reason}"

    def view(self, indent: int = 0) -> Blocks:
        if fix := self.fix:
            yield from replace(fix, what=f"What to do: {fix.what}").view(indent)
        else:
            yield Prose(self.no_fix, indent, "strong")
        for pin in self.pins:
            what = f"{'Or pin' if fix else 'Pin'}, as measured on {pin.device}"
            yield Line(f"{what}: torch{pin.specifier}", indent=indent)
            if pin.caution:
                yield Prose(f"Caution: {pin.caution}", indent + 2, "caution")
        if self.no_pin:
            yield Prose(self.no_pin, indent)


def remedy_for(
    table: Table,
    case: Case,
    repro: Check,
    needed_on: Collection[str] = (),
    for_warning: bool = False,
) -> Remedy:
    """`needed_on` is the user's release, or those with the user's error. Else all that meet it."""
    measured = histories(table, case, repro)
    affected = {torch for each in measured for torch in each.failing or each.warning}
    raising = set(host_history(table, case, repro).get("raises", ()))
    needed = set(needed_on) or affected or raising or set(table.releases)
    pins = [_pin(table, case, repro, each, for_warning) for each in measured]
    return Remedy(
        repro=repro,
        code=key_lines(case, repro),
        listed=workarounds_of(table, case, repro),
        needed=frozenset(needed),
        pins=list(filter(None, pins)),
        no_pin=_no_pin(repro, measured),
    )


def workarounds_of(table: Table, case: Case, repro: Check) -> list[Workaround]:
    by_name = {check.name: check for check in case.workarounds}
    return [_workaround(table, case, repro, by_name[name]) for name in repro.workarounds]


def best_workaround(workarounds: Collection[Workaround], needed: Set[str]) -> Workaround | None:
    """Of equals the first. Never one that is only known to fail, or be absent, where needed."""
    best = max(workarounds, key=lambda each: _merit(each, needed), default=None)
    return best if best and _merit(best, needed)[0] else None


def _merit(each: Workaround, needed: Set[str]) -> tuple[int, ...]:
    covered, quiet = len(each.releases & needed), len(each.quiet & needed)
    hosted = bool(each.no_error_without_gpu & needed)
    may_work = bool(covered or hosted) or each.failing.isdisjoint(needed)
    return may_work, not each.only_if, covered, bool(quiet), not each.caution, quiet, hosted


def _workaround(table: Table, case: Case, repro: Check, check: Check) -> Workaround:
    measured, host = histories(table, case, check), host_history(table, case, check)
    verified = {each.device: each.working for each in measured if each.working}
    code, only_if = key_lines(case, check), (check.only_if or "").rstrip(".")
    fix = Fix(
        what=(check.summary or check.name) + (f" Only if {only_if}." if only_if else ""),
        command=code,
        replaces=key_lines(case, repro),
        caution=check.caution,
        evidence=_evidence(check, verified, host_history_in_words(table, host), bool(measured)),
        works_on=table.known.of(torch for each in verified.values() for torch in each),
    )
    return Workaround(
        *(check.name, check.summary, code, check.only_if, check.caution, verified, fix),
        quiet=frozenset(torch for each in measured for torch in each.quiet),
        failing=frozenset(host.get("raises", ())).union(
            *(each.releases_with([*FAILING, Status.ABSENT]) for each in measured)
        ),
        no_error_without_gpu=frozenset(host.get("no-error", ())),
    )


def _evidence(
    check: Check, verified: dict[Device, ReleaseSet], without_gpu: str, has_run: bool
) -> str:
    if check.is_analogue and verified:
        return f"Verified on {verified['cpu']}, {ANALOGUE}."
    if verified:
        return f"Verified on {'; '.join(f'{device} {on}' for device, on in verified.items())}."
    if has_run:
        return "It fails wherever it was measured."
    if without_gpu:
        return f"Not verified on a GPU. Without one: {without_gpu}."
    return f"Not verified: {'no GPU has run it' if check.device == 'cuda' else 'not run'}."


def host_history_in_words(table: Table, history: Mapping[str, ReleaseSet]) -> str:
    """Empty if nothing but `unknown` came out."""
    return "; ".join(
        f"{outcome.replace('-', ' ')} on {table.matrix.with_builds(on)}"
        for outcome, on in history.items()
        if outcome != "unknown"
    )


def _pin(table: Table, case: Case, repro: Check, history: History, for_warning: bool) -> Pin | None:
    """Only where the fault was seen on this very device, and no thread saw it within the pin."""
    if repro.is_analogue or not (history.failing or history.warning):
        return None
    good = history.working if history.failing and not for_warning else history.quiet
    claimed = {t for c in case.claims_about(repro) if c.status in FAILING for t in c.torch}
    pin = good.specifier
    return Pin(history.device, pin, repro.pin_caution) if pin and claimed.isdisjoint(good) else None


def _no_pin(repro: Check, measured: list[History]) -> str | None:
    if any(each.working for each in measured):
        return None
    if measured and (silent := measured[0].releases_with([Status.WRONG])):
        return f"{silent} raise no error, but give another result, so a pin would only hide it."
    if repro.change == "misuse":
        return "No release will help: the mistake is in the calling code."
    return "It fails on every release that was measured." if measured else None
