"""Every file of the site."""

import json
from collections.abc import Iterator

from jinja2 import Environment, PackageLoader

from canitorch.matrix.ranges import fold
from canitorch.project import Project
from canitorch.report.folder import File
from canitorch.results.document import cases_document
from canitorch.results.table import Table


def site_files(project: Project, table: Table) -> Iterator[File]:
    templates = Environment(loader=PackageLoader("canitorch.report"), autoescape=True)
    rows = [
        (case, check, device, fold(statuses, statuses.__getitem__))
        for case in table.cases
        for check in case.repros
        for device in table.matrix.devices
        for statuses in [
            {t: table.result(case, check, t, device).verdict.status for t in table.columns(device)}
        ]
    ]
    yield "index.html", templates.get_template("index.html").render(rows=rows)
    yield "results.json", json.dumps(cases_document(table, table.cases))
