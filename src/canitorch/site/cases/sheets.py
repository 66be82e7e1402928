"""All that the site takes from one case. It is kept, so that only what changed is rendered."""

import hashlib
import json
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import msgspec
from jinja2 import Environment

from canitorch.answers.fixes.successors import verified_successors
from canitorch.answers.why.index import KnownMessage, known_messages
from canitorch.core.matrix.model import CellKey
from canitorch.core.parallel import processes_for, shared_out
from canitorch.core.published import Json
from canitorch.render.json import as_json, fields_of
from canitorch.site.cases.badge import badge_of
from canitorch.site.cases.coverage import CellCoverage, coverage_of
from canitorch.site.cases.exports import csv_rows, json_record, markdown_rows
from canitorch.site.cases.news import Change, news_of, previous_releases, reruns_of
from canitorch.site.cases.search_data import card_data
from canitorch.site.cases.timeline import hint, timelines
from canitorch.site.cases.upgrade_data import upgrade_data
from canitorch.site.templating import TEMPLATES
from canitorch.store.index_files import digest_of, keep, read_kept
from canitorch.store.records import CellResults
from canitorch.subjects.cases.model import Case
from canitorch.subjects.cases.table import RECORDS, StoredRecords, Table

KIND = "case-sheets"
MOST_PROCESSES, CASES_WORTH_A_PROCESS = 2, 20  # more would cost more memory than they save time


@dataclass(frozen=True)
class CaseSheet:
    id: str
    files: dict[str, bytes]  # its page and its badges
    rows: str  # of the front page's table
    hints: list[str]  # for each range in those
    csv: bytes
    markdown: list[list[str]]
    record: bytes
    upgrade: Json
    card: Json
    successors: list[tuple[str, Json]]
    news: list[Change]
    reruns: list[Change]
    coverage: list[CellCoverage]


def case_sheets(table: Table, templates: Environment, project: str) -> list[CaseSheet]:
    """`project` names all else that a case's page depends on."""
    about = f"{project} {table.matrix.model_dump_json()} {table.known!r} {list(table.stored)}"
    name = digest_of(about, sorted(TEMPLATES.iterdir()))
    kept: dict[str, bytes] = {}
    with suppress(msgspec.DecodeError):
        kept = msgspec.msgpack.decode(read_kept(name, KIND), type=dict[str, bytes])
    records, origins = table.records_by_case(), list(map(_origins, table.stored.values()))
    cases = {_key(case, records.get(case.id, []), origins): case for case in table.cases}
    stale = [key for key in cases if key not in kept]
    previous, seen = (
        previous_releases(table),
        known_messages(table.of_cases([cases[k] for k in stale])),
    )

    def packed(key: str) -> bytes:
        case = cases[key]
        sheet = _sheet(table.of_cases([case]), case, templates, previous, seen[case.id])
        return zlib.compress(msgspec.msgpack.encode(sheet), 1)

    processes = processes_for(min(MOST_PROCESSES, len(stale) // CASES_WORTH_A_PROCESS))
    kept |= zip(stale, shared_out(packed, stale, processes), strict=True)
    if stale:
        keep(name, KIND, msgspec.msgpack.encode({key: kept[key] for key in cases}))
    return [msgspec.msgpack.decode(zlib.decompress(kept[key]), type=CaseSheet) for key in cases]


def _origins(cell: CellResults) -> dict[object, str]:
    """Its set-ups and its provenances, as its records name them."""
    setups = {at: each.setup for at, each in enumerate(cell.measurements)}
    return {
        name: each.model_dump_json() for name, each in [*setups.items(), *cell.provenance.items()]
    }


def _key(case: Case, records: list[StoredRecords], origins: list[dict[object, str]]) -> str:
    named = {
        (cell, e): None for cell, at, _, own in records for e in (at, *(r.provenance for r in own))
    }
    about = " ".join([case.topic, case.path.name, *(origins[cell][name] for cell, name in named)])
    return hashlib.sha256(about.encode() + case.content + RECORDS.dump_json(records)).hexdigest()


def _sheet(
    table: Table,
    case: Case,
    templates: Environment,
    previous: dict[CellKey, str | None],
    seen: list[KnownMessage],
) -> CaseSheet:
    lines = {check: timelines(table, case, check) for check in case.checks}
    values = {"table": table, "case": case, "lines": lines}
    page = templates.get_template("case.html").render(values, root="../")
    files = [(f"cases/{case.id}.html", page), *_badges(table, case, templates)]
    apis = dict.fromkeys(name for repro in case.repros for name in repro.apis)
    return CaseSheet(
        id=case.id,
        files={name: text.encode() for name, text in files},
        rows=templates.get_template("case_rows.html").render(values),
        hints=[
            "\n".join(hint(table, line, span))
            for check in case.subjects
            for line in lines[check]
            for span in line.spans
        ],
        csv=csv_rows(table, case),
        markdown=markdown_rows(table, case),
        record=json_record(table),
        upgrade=_plain(upgrade_data(table, case)),
        card=_plain(card_data(table, case, seen)),
        successors=[(n, _plain(fields_of(e))) for n in apis for e in verified_successors(table, n)],
        news=list(news_of(table, previous)),
        reruns=list(reruns_of(table)),
        coverage=list(coverage_of(table, case)),
    )


def _badges(table: Table, case: Case, templates: Environment) -> Iterator[tuple[str, str]]:
    for check in case.subjects:
        parts = badge_of(table, case, check)
        badge = templates.get_template("badge.svg").render(case=case, check=check, parts=parts)
        yield f"badges/{case.id}/{check.name}.svg", badge
        if check is case.subjects[0]:
            yield f"badges/{case.id}.svg", badge


def _plain(data: Json) -> Json:
    return dict(json.loads(as_json(data)))
