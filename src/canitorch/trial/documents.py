"""Findings as JSON."""

from canitorch.results.document import Json
from canitorch.results.status import HostOutcome
from canitorch.trial.findings import Boundary, Findings, Group
from canitorch.trial.minimum import Minimum
from canitorch.trial.pairs import Pairs
from canitorch.trial.running import Behaviour
from canitorch.trial.suite import SuiteTable
from canitorch.trial.wording import (
    headline,
    minimum_caveats,
    minimum_headline,
    title_of,
)
from canitorch.trial.written_files import not_compared


def findings_document(findings: Findings) -> Json:
    return {
        "summary": headline(findings),
        "device": findings.device,
        "groups": [_group(each) for each in findings.groups],
        "changes": [_change(each) for each in findings.changes],
        "works_on": findings.works_on,
        "deterministic": findings.deterministic,
        "unmeasured": findings.unmeasured,
        "remarks": list(findings.remarks),
        "not_compared": not_compared(findings.behaviours),
        "packages": {
            each.torch: dict(each.packages) for each in findings.behaviours if each.packages
        },
        "warm": [each.torch for each in findings.behaviours if each.warm],
    }


def bisection_document(findings: Findings, tested: list[str]) -> Json:
    document = findings_document(findings)
    del document["works_on"]  # a search passes over too many releases to give a pin
    summary = "; ".join(map(title_of, findings.changes)) or "No boundary was found"
    return document | {"summary": f"{summary}.", "tested": tested}


def minimum_document(minimum: Minimum) -> Json:
    failed = minimum.failing.tests if minimum.failing else {}
    return bisection_document(minimum.findings, list(minimum.tested)) | {
        "summary": minimum_headline(minimum),
        "remarks": minimum_caveats(minimum),
        "minimum": minimum.passing and minimum.passing.torch,
        "declared": None if minimum.declared is None else str(minimum.declared),
        "set_by": [
            {"id": name, "status": failed[name].status, "message": failed[name].message}
            for name in minimum.set_by
        ],
        "excused": list(minimum.excused),
    }


def suite_document(table: SuiteTable) -> Json:
    tests = [
        {
            "id": name,
            "results": [
                {"torch": torch, "status": each.status, "message": each.message}
                | _host(each.without_gpu)
                for torch, each in row.items()
            ],
        }
        for name, row in table.tests.items()
    ]
    return findings_document(table.findings) | {"tests": tests}


def pairs_document(found: Pairs) -> Json:
    return {
        "summary": found.headline,
        "saves": [
            {"torch": each.torch, "status": each.status, "message": each.message}
            | {"files": sorted(each.written or ())}
            for each in found.saves
        ],
        "pairs": [
            {
                "saved_on": each.saved_on,
                "loaded_on": each.loaded.torch,
                "status": each.loaded.status,
                "message": each.loaded.message,
                "stdout": each.loaded.stdout,
                "silent_change": each.differs,
            }
            for each in found.pairs
        ],
    }


def _group(group: Group) -> Json:
    return {
        "releases": group.releases,
        "specifier": group.specifier,
        **_behaviour(group.first),
        "stdout": group.shown["stdout"],
        "logged": group.shown["logged"],
        "message": group.first.message if group.first.without_gpu else group.shown["told"] or None,
        "files": dict(group.files),
        "printed_on": group.printed_on,
        "place": group.first.place or None,
        "reason": None if group.first.ran else group.first.message,
        "stderr": group.first.stderr,
        "line": group.first.line,
        "silent_change": group.silent_change,
        "warnings": [{"message": text, "releases": on} for text, on in group.warnings.items()],
    }


def _change(change: Boundary) -> Json:
    return {
        "before": change.before.torch,
        "after": change.after.torch,
        "kind": change.kind,
        "was": _behaviour(change.before) | {"files": dict(change.files[0])},
        "is": _behaviour(change.after) | {"files": dict(change.files[1])},
        "also_changes": change.also_changes,
    }


def _behaviour(behaviour: Behaviour) -> Json:
    said = {"status": behaviour.status, "stdout": behaviour.stdout, "message": behaviour.message}
    return said | {"logged": behaviour.logged} | _host(behaviour.without_gpu)


def _host(outcome: HostOutcome | None) -> Json:
    return {"without_gpu": outcome._asdict()} if outcome else {}
