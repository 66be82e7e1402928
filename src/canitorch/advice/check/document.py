"""The answer as `check --json` gives it."""

from typing import Any

from canitorch.advice.check.answer import Answer, Finding, Note
from canitorch.advice.check.links import DEVICE, Link
from canitorch.advice.check.uses import Place
from canitorch.matrix.ranges import specifier

NO_PROOF = '"Not ruled out" is no proof: the code was read, not run. `canitorch try` runs it.'
Json = dict[str, Any]


def check_document(answer: Answer) -> Json:
    findings = [entry for finding in answer.findings for entry in _findings(finding, answer)]
    return {
        "device": DEVICE,
        "possible": answer.possible,
        "specifier": specifier(answer.possible, answer.known),
        "at_risk": answer.at_risk,
        "ruled_out": answer.ruled_out,
        "unmeasured": answer.unmeasured,
        "targets": answer.targets,
        "blocked_targets": answer.blocked_targets,
        "findings": sorted(findings, key=lambda e: (e["path"], e["cell"] or 0, e["line"])),
        "notes": [entry for note in answer.notes for entry in _notes(note)],
        "requirements": [
            {
                **_place(each.place),
                "requirement": each.text,
                "admits_ruled_out": list(filter(each.admits, answer.ruled_out)),
                "admits_at_risk": list(filter(each.admits, answer.at_risk)),
            }
            for each in answer.declared
        ],
        "skipped": [{"path": each.path, "reason": each.reason} for each in answer.skipped],
        "files": answer.files,
        "lines": answer.lines,
        "guarded_lines": answer.guarded,
        "caveat": NO_PROOF,
    }


def _findings(finding: Finding, answer: Answer) -> list[Json]:
    shared = {
        "name": finding.obstacle.name,
        "keyword": finding.obstacle.keyword,
        "effect": "rules-out" if finding.rules_out else "at-risk",
        "releases": [torch for torch in answer.measured if torch in finding.obstacle.lacking],
        "sets_bound": any(each is finding for each in answer.bounds),
        **_link(finding.link),
    }
    return [{**_place(place), **shared} for place in finding.places]


def _notes(note: Note) -> list[Json]:
    change = note.change
    shared: Json = {"name": change.name, "keyword": change.keyword, "kind": change.kind}
    shared |= {"text": change.text, "minor": change.minor, **_link(note.link)}
    return [{**_place(place), **shared} for place in note.places]


def _place(place: Place) -> Json:
    return {"path": place.path, "line": place.line, "cell": place.cell or None}


def _link(link: Link | None) -> Json:
    workaround = link and link.workaround
    return {
        "case": link and link.case.id,
        "workaround": workaround
        and {
            "name": workaround.check.name,
            "summary": workaround.check.summary,
            "verified_on": workaround.verified[DEVICE],
            "caution": workaround.caution,
        },
    }
