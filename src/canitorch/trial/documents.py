"""Findings as JSON."""

from typing import Any

from canitorch.trial.behaviour import Behaviour
from canitorch.trial.findings import Change, Findings, Group
from canitorch.trial.suite import SuiteTable

Document = dict[str, Any]


def findings_document(findings: Findings) -> Document:
    return {
        "device": findings.device,
        "groups": [_group(each) for each in findings.groups],
        "changes": [_change(each) for each in findings.changes],
        "works_on": findings.works_on,
        "deterministic": findings.deterministic,
        "unmeasured": findings.unmeasured,
        "remarks": list(findings.remarks),
    }


def bisection_document(findings: Findings, tested: list[str]) -> Document:
    document = findings_document(findings)
    del document["works_on"]  # a search passes over too many releases to give a pin
    return document | {"tested": tested}


def suite_document(table: SuiteTable) -> Document:
    tests = [
        {
            "id": name,
            "results": [
                {"torch": torch, "status": each.status, "message": each.message}
                for torch, each in row.items()
            ],
        }
        for name, row in table.tests.items()
    ]
    return findings_document(table.findings) | {"tests": tests}


def _group(group: Group) -> Document:
    return {
        "releases": group.releases,
        "specifier": group.specifier,
        **_behaviour(group.first),
        "reason": None if group.first.ran else group.first.message,
        "stderr": group.first.stderr,
        "line": group.first.line,
        "silent_change": group.silent_change,
        "warnings": [{"message": text, "releases": on} for text, on in group.warnings.items()],
    }


def _change(change: Change) -> Document:
    return {
        "before": change.before.torch,
        "after": change.after.torch,
        "kind": change.kind,
        "was": _behaviour(change.before),
        "is": _behaviour(change.after),
        "also_changes": change.also_changes,
    }


def _behaviour(behaviour: Behaviour) -> Document:
    return {"status": behaviour.status, "stdout": behaviour.stdout, "message": behaviour.message}
