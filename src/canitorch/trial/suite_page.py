"""A suite's table as one HTML file that needs nothing else."""

from collections.abc import Mapping
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from canitorch.files import write_atomically
from canitorch.matrix.ranges import describe
from canitorch.results.status import Status, Verdict
from canitorch.text import printable
from canitorch.trial.suite import SuiteTable
from canitorch.trial.wording import caveats, coverage, pins


def write_page(table: SuiteTable, path: Path) -> None:
    def messages(row: Mapping[str, Verdict]) -> list[tuple[Verdict, str]]:
        releases: dict[Verdict, list[str]] = {}
        for torch, verdict in row.items():
            if verdict.status is not Status.OK:
                releases.setdefault(verdict, []).append(torch)
        return [(verdict, describe(on, table.findings.known)) for verdict, on in releases.items()]

    loader = PackageLoader("canitorch.trial", "templates")
    templates = Environment(
        loader=loader,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    troubled = set(table.troubled)
    page = templates.get_template("suite.html").render(
        table=table,
        names=sorted(table.tests, key=lambda name: name not in troubled),
        troubled=troubled,
        messages=messages,
        notes=[*caveats(table.findings), coverage(table.findings)],
        pins=pins(table.findings),
    )
    write_atomically(path, printable(page).encode())
