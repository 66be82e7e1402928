"""The results as CSV, Markdown and JSON."""

import csv
import gzip
import io
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence

from canitorch.answers.fixes.remedy import host_history_in_words
from canitorch.answers.show.records import case_records
from canitorch.core.grouping import grouped
from canitorch.core.matrix.model import Device
from canitorch.core.text import printable
from canitorch.render.json import as_json
from canitorch.subjects.cases.history import host_history
from canitorch.subjects.cases.model import Case, Check
from canitorch.subjects.cases.table import Table
from canitorch.subjects.cases.verdicts import Status

CSV_COLUMNS = (
    "case check role torch device status message reason unexpected disputed since gpu change "
    "without_gpu without_gpu_message"
)
FORMULA = re.compile(r"\s*[=+\-@\uff1d\uff0b\uff0d\uff20]|[\t\n]")


def csv_rows(table: Table, case: Case) -> bytes:
    """Packed, as a case's record is: together they are most of what the site holds."""
    stream = io.StringIO()
    for check in case.checks:
        for device in table.matrix.devices:
            csv.writer(stream).writerows(_csv_rows(table, case, check, device))
    return zlib.compress(stream.getvalue().encode(), 1)


def json_record(table: Table) -> bytes:
    return zlib.compress(as_json(case_records(table)[0]).encode(), 1)


def results_csv(rows: Iterable[bytes]) -> bytes:
    return b"".join([",".join(CSV_COLUMNS.split()).encode(), b"\r\n", *map(zlib.decompress, rows)])


def markdown_rows(table: Table, case: Case) -> list[list[str]]:
    return [
        [_literal(case.title), _literal(check.summary or check.name)]
        + [_history(table, case, check, device) for device in table.matrix.devices]
        for check in case.subjects
    ]


def results_markdown(devices: Sequence[Device], rows: Iterable[list[str]]) -> str:
    head = [["Case", "Repro", *(each.upper() for each in devices)], ["---"] * (len(devices) + 2)]
    lines = [f"| {' | '.join(row)} |" for row in [*head, *rows]]
    return "\n".join(["A release that a cell does not name was not run.", "", *lines, ""])


def results_json(records: Iterable[bytes]) -> bytes:
    """What `show --json` prints, gzipped."""
    packed = io.BytesIO()
    with gzip.GzipFile(fileobj=packed, mode="wb", compresslevel=6, mtime=0) as stream:
        stream.write(b'{"cases": [')
        for at, each in enumerate(records):
            stream.write((b", " if at else b"") + zlib.decompress(each))
        stream.write(b"]}")
    return packed.getvalue()


def _csv_rows(table: Table, case: Case, check: Check, device: Device) -> Iterator[list[str]]:
    for torch, result in table.results(case, check, device).items():
        verdict, shown = result.verdict, result.findings[0] if result.findings else None
        yield [
            *(case.id, check.name, check.role, torch, device, verdict.status),
            _inert(verdict.message),
            _inert(verdict.reason),
            "true" if verdict.unexpected else "",
            "true" if result.disagreeing else "",
            shown.record.since if shown else "",
            _inert(shown.provenance.gpu if shown else None),
            check.change or "",
            *(map(_inert, vars(verdict.without_gpu).values()) if verdict.without_gpu else ("", "")),
        ]


def _inert(text: str | None) -> str:
    """A leading apostrophe keeps a spreadsheet from running the text as a formula."""
    text = printable(text) if text else ""
    return f"'{text}" if FORMULA.match(text) else text


def _history(table: Table, case: Case, check: Check, device: Device) -> str:
    results = table.results(case, check, device).items()
    found = grouped((each.verdict.label, torch) for torch, each in results if each.findings)
    parts = [f"**{status}** {table.known.of(each)}" for status, each in found.items()]
    hosted = device == "cuda" and host_history_in_words(table, host_history(table, case, check))
    return "; ".join(parts or [Status.NOT_RUN]) + (f". Without a GPU: {hosted}" if hosted else "")


def _literal(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|~&$#@!:])", r"\\\1", " ".join(printable(text).split()))
