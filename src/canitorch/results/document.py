"""The JSON of `show`, which the site publishes too."""

from collections.abc import Sequence
from typing import Any

from canitorch.catalog.model import Case, Check
from canitorch.catalog.snippets import key_lines
from canitorch.matrix.model import Device
from canitorch.results.model import Setup
from canitorch.results.status import Verdict
from canitorch.results.table import Finding, Table

Json = dict[str, Any]


def cases_document(table: Table, cases: Sequence[Case]) -> Json:
    return {"cases": [_case(table, case) for case in cases]}


def verdict_document(verdict: Verdict) -> Json:
    document: Json = {
        "status": verdict.status,
        "message": verdict.message,
        "reason": verdict.reason,
    }
    if verdict.without_gpu:
        document["without_gpu"] = verdict.without_gpu._asdict()
    return document | ({"unexpected": True} if verdict.unexpected else {})


def setup_document(setup: Setup) -> Json:
    return {name: value for name, value in vars(setup).items() if name != "without_gpu"}


def _case(table: Table, case: Case) -> Json:
    return {
        "id": case.id,
        "title": case.title,
        "topic": case.topic,
        "cause": case.cause,
        "tags": case.meta.tags,
        "sources": case.meta.sources,
        "checks": [_check(table, case, check) for check in case.checks],
        "reported": [
            {**report.model_dump(), "torch": torch}
            for report in case.meta.reported
            for torch in report.torch
        ],
    }


def _check(table: Table, case: Case, check: Check) -> Json:
    cells = [(torch, device) for device in table.matrix.devices for torch in table.columns(device)]
    return {
        "name": check.name,
        "role": check.role,
        "summary": check.summary,
        "change": check.change,
        "code": key_lines(case, check),
        "workarounds": check.workarounds,
        "no_workaround": check.no_workaround,
        "only_if": check.only_if,
        "caution": check.caution,
        "results": [_result(table, case, check, torch, device) for torch, device in cells],
    }


def _result(table: Table, case: Case, check: Check, torch: str, device: Device) -> Json:
    result = table.result(case, check, torch, device)
    document = {"torch": torch, "device": device, **verdict_document(result.verdict)}
    if result.findings:
        document |= _origin(result.findings[0])
    if result.without_gpu:
        setup, record = result.without_gpu
        document["without_gpu"] |= {**dict(setup.without_gpu or ()), "since": record.since}
    if others := result.disagreeing:
        document["disagreeing"] = [
            verdict_document(each.verdict) | _origin(each) for each in others
        ]
    return document


def _origin(finding: Finding) -> Json:
    return {
        "since": finding.record.since,
        "setup": setup_document(finding.setup),
        "provenance": vars(finding.provenance),
    }
