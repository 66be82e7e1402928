"""The JSON of `why`."""

from collections.abc import Collection
from dataclasses import asdict

from canitorch.advice.affected import releases_by_status
from canitorch.advice.snippets import body_of
from canitorch.advice.why import Answer, Match
from canitorch.advice.workarounds import Workaround
from canitorch.matrix.model import Device
from canitorch.results.document import Json, verdict_document
from canitorch.results.table import Table


def answer_document(table: Table, answer: Answer) -> Json:
    return {
        "matches": [_match(table, match, answer.release) for match in answer.matches],
        "census": asdict(answer.explanation) if answer.explanation else None,
        "warnings": [case.id for case in answer.warnings],
        "torch": answer.release,
        "stated": answer.stated,
    }


def by_device(table: Table, cells: Collection[tuple[str, Device]]) -> dict[Device, list[str]]:
    """Oldest first. A thread may report on a release that the matrix lacks."""
    position = {torch: index for index, torch in enumerate(table.releases)}
    grouped: dict[Device, list[str]] = {}
    for torch, device in sorted(cells, key=lambda c: (c[1], position.get(c[0], len(position)), c)):
        grouped.setdefault(device, []).append(torch)
    return grouped


def _match(table: Table, match: Match, release: str | None) -> Json:
    case, devices = match.case, table.matrix.devices
    return {
        "case": case.id,
        "title": case.title,
        "by": match.by,
        "cause": case.cause,
        "change": case.meta.change,
        "sources": case.meta.sources,
        "releases": {device: releases_by_status(table, case, device) for device in devices},
        "reported": [report.model_dump() for report in case.meta.reported],
        "wordings": [
            {
                "message": each.message,
                "measured": by_device(table, each.measured),
                "reported": by_device(table, each.reported),
            }
            for each in match.wordings
        ],
        "on_torch": release
        and {each: verdict_document(table.case_verdict(case, release, each)) for each in devices},
        "workaround": match.picked.check.name if match.picked else None,
        "workarounds": [_workaround(each) for each in match.workarounds],
        "no_workaround": case.meta.no_workaround,
    }


def _workaround(workaround: Workaround) -> Json:
    return {
        "name": workaround.check.name,
        "summary": workaround.check.summary,
        "code": body_of(workaround.check),
        "caution": workaround.caution,
        "verified": workaround.verified,
    }
