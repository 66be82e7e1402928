"""A check's history on the axis of releases, with equal neighbours folded."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from canitorch.core.matrix.model import Device
from canitorch.core.releases import Span, fold
from canitorch.site.cases.news import first_line
from canitorch.subjects.cases.history import History
from canitorch.subjects.cases.model import Case, Check, Reported
from canitorch.subjects.cases.table import Result, Table
from canitorch.subjects.cases.verdicts import FAILING, SILENT_LABELS, WORKING, Status

MAX_HINT_MESSAGES = 4
MAX_VALUE_LENGTH = 8
MARKS: dict[Any, str] = {
    **dict.fromkeys(FAILING, "fails"),
    **dict.fromkeys([Status.WRONG, *SILENT_LABELS.values()], "other"),
    **dict.fromkeys(WORKING, "works"),
    Status.ABSENT: "absent",
}


class Look(NamedTuple):
    """Neighbours fold where all of this is equal."""

    label: str
    gives: str | None
    reason: str | None
    unexpected: bool
    disputed: bool
    host: str | None  # the outcome without a GPU, if it has one
    claim: Reported | None  # only ever in place of a gap
    run: int | str  # a range spans no other build, and no known release that is left out

    @property
    def mark(self) -> str:
        """One of the six that the table draws."""
        is_suspect = self.claim.status in FAILING if self.claim else self.host == "raises"
        return "suspect" if is_suspect else MARKS.get(self.label, "not-run")

    @property
    def tags(self) -> list[str]:
        """What the filters find it by."""
        if self.claim:
            return ["reported", f"said-{self.claim.status}"]
        flags = [name for name in ("unexpected", "disputed") if getattr(self, name)]
        return [self.host or self.label, *flags]

    def words(self, releases: str) -> list[str]:
        """The most needed first, since the later ones may find no room."""
        if self.claim:
            return [f"reported {self.claim.status}", releases]
        if self.host or self.label == Status.NOT_RUN:
            return [(self.host or self.label).replace("-", " "), releases]
        gives = [f"gives {self.gives}"] if 0 < len(self.gives or "") <= MAX_VALUE_LENGTH else []
        return [releases, ", ".join([*self.tags, *gives])]


@dataclass(frozen=True)
class Timeline:
    device: Device
    spans: list[Span[Look]]
    results: dict[str, Result]

    @property
    def title(self) -> str:
        looks, device = [each.value for each in self.spans], self.device.upper()
        if not self.is_hosted:
            return device
        is_mixed = any(each.label != Status.NOT_RUN for each in looks)
        return f"{device}, in part without a GPU" if is_mixed else f"{device} without a GPU"

    @property
    def is_hosted(self) -> bool:
        return any(each.value.host for each in self.spans)

    @property
    def is_blank(self) -> bool:
        return all(each.value.tags == [Status.NOT_RUN] for each in self.spans)


def builds_of(table: Table) -> list[str]:
    """The axis."""
    return [*table.releases, *table.other_builds]


def positions(table: Table, builds: Collection[str]) -> str:
    """On the axis, like "3-10 14": how a page names some builds to its scripts."""
    runs = fold(map(str, range(len(axis := builds_of(table)))), lambda at: axis[int(at)] in builds)
    return " ".join(run.label.replace("\N{EN DASH}", "-") for run in runs if run.value)


def timelines(table: Table, case: Case, check: Check) -> list[Timeline]:
    """Of the devices on which anything is known, or else of the check's own."""
    devices = [each for each in table.matrix.devices if not check.reason_not_to_run(each)]
    every = [timeline(table, case, check, each) for each in devices or table.matrix.devices]
    return [each for each in every if not each.is_blank] or every[:1]


def timeline(table: Table, case: Case, check: Check, device: Device) -> Timeline:
    results = {torch: table.result(case, check, torch, device) for torch in builds_of(table)}
    on_device = [claim for claim in case.claims_about(check) if claim.device == device]
    claims = {torch: claim for claim in on_device for torch in claim.torch}
    history = History(table, case, check, device)
    left_out = {torch: table.known.index(torch) - at for at, torch in enumerate(table.releases)}

    def look(torch: str) -> Look:
        result = results[torch]
        verdict, host = result.verdict, result.verdict.without_gpu
        outcome = host.outcome if host and host.outcome != "unknown" else None
        return Look(
            verdict.label,
            history.gives(verdict),
            None if outcome else verdict.reason,
            bool(verdict.unexpected),
            len(result.findings) > 1 and bool(result.disagreeing),
            outcome,
            None if result.findings or outcome else claims.get(torch),
            left_out.get(torch, torch),
        )

    return Timeline(device, fold(results, look), results)


def gpus_of(results: Sequence[Result]) -> list[str]:
    return sorted(
        {each.findings[0].provenance.gpu or "" for each in results if each.findings} - {""}
    )


def hint(table: Table, line: Timeline, span: Span[Look]) -> Iterator[str]:
    look, results = span.value, line.results
    if look.claim:
        yield f"{span.label}: reported as {look.claim.status}, and not measured"
        yield from filter(None, [first_line(look.claim.message or ""), look.claim.note])
        return
    if look.host:
        outcome, builds = look.host.replace("-", " "), table.matrix.builds_of(span.releases)
        yield f"{span.label}: not run on a GPU. Without one, {builds}: {outcome}"
        said = {r.message: None for t in span.releases if (r := results[t].verdict.without_gpu)}
        yield from filter(None, map(first_line, list(said)[:MAX_HINT_MESSAGES]))
        return
    gpus = gpus_of([results[torch] for torch in span.releases])
    yield f"{span.label}: {look.label}" + (f" on {', '.join(gpus)}" if gpus else "")
    if look.reason:
        yield first_line(look.reason)
    wordings = fold(span.releases, lambda torch: first_line(results[torch].verdict.told or ""))
    for each in wordings[:MAX_HINT_MESSAGES]:
        if each.value:
            yield f"{each.label}: {each.value}" if len(wordings) > 1 else each.value
    if len(wordings) > MAX_HINT_MESSAGES:
        yield f"and {len(wordings) - MAX_HINT_MESSAGES} more"
    if look.unexpected:
        yield "Unexpected: the case knows no such failure."
    if look.disputed:
        yield "Another set-up or machine saw something else."
