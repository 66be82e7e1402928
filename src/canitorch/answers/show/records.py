"""The cases and their results for programs: `show --json`, and the site's results.json.gz."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from canitorch.core.matrix.model import Device
from canitorch.core.published import Json, optional
from canitorch.store.records import Provenance, Setup
from canitorch.subjects.cases.model import Case, ChangeKind, Check, Role
from canitorch.subjects.cases.snippets import key_lines
from canitorch.subjects.cases.table import JudgedRecord, Result, Table
from canitorch.subjects.cases.verdicts import Status


@dataclass
class HostRecord:
    outcome: str
    message: str
    arch: str  # what the runtime that stood in for a GPU claimed to be
    cudnn: bool
    since: str


@dataclass
class Seen:
    """A verdict, and where it comes from."""

    status: Status
    message: str | None
    reason: str | None
    unexpected: Literal[True] | None = optional()
    since: str | None = optional()
    setup: Json | None = optional()
    provenance: Provenance | None = optional()


@dataclass(kw_only=True)
class CellRecord(Seen):
    torch: str
    device: Device
    without_gpu: HostRecord | None = optional()
    disagreeing: list[Seen] | None = optional()  # other set-ups or machines that saw something else


@dataclass
class CheckRecord:
    name: str
    role: Role
    summary: str
    change: ChangeKind | None
    code: str
    workarounds: Sequence[str]
    no_workaround: str | None
    only_if: str | None
    caution: str | None
    results: list[CellRecord]


@dataclass
class CaseRecord:
    id: str
    title: str
    topic: str
    cause: str
    tags: Sequence[str]
    sources: Sequence[str]
    checks: list[CheckRecord]
    reported: list[Json]  # each of a case's claims, once for each release that it names


def case_records(table: Table) -> list[CaseRecord]:
    return [
        CaseRecord(
            *(case.id, case.title, case.topic, case.cause, case.meta.tags, case.meta.sources),
            checks=[_check(table, case, check) for check in case.checks],
            reported=[vars(each) | {"torch": t} for each in case.meta.reported for t in each.torch],
        )
        for case in table.cases
    ]


def _check(table: Table, case: Case, check: Check) -> CheckRecord:
    results = [
        _cell(torch, device, result)
        for device in table.matrix.devices
        for torch, result in table.results(case, check, device).items()
    ]
    about = check.name, check.role, check.summary, check.change, key_lines(case, check)
    advice = check.workarounds, check.no_workaround, check.only_if, check.caution
    return CheckRecord(*about, *advice, results)


def _cell(torch: str, device: Device, result: Result) -> CellRecord:
    verdict = result.verdict
    seen = (
        _seen(result.findings[0]) if result.findings else Seen(verdict.status, None, verdict.reason)
    )
    cell = CellRecord(**vars(seen), torch=torch, device=device)
    cell.disagreeing = list(map(_seen, result.disagreeing)) or None
    if (host := verdict.without_gpu) and result.without_gpu:
        setup, record = result.without_gpu
        cell.without_gpu = HostRecord(**vars(host), **vars(setup.without_gpu), since=record.since)
    return cell


def _seen(found: JudgedRecord) -> Seen:
    verdict, origin = (
        found.verdict,
        (found.record.since, setup_fields(found.setup), found.provenance),
    )
    return Seen(verdict.status, verdict.message, verdict.reason, verdict.unexpected, *origin)


def setup_fields(setup: Setup) -> Json:
    """A verdict comes from a real device, so it never has the stand-in's part."""
    return {name: value for name, value in vars(setup).items() if name != "without_gpu"}
