"""The data from which the page of upgrades compares any two releases."""

from collections.abc import Iterator

from canitorch.core.matrix.model import Device
from canitorch.core.published import Json
from canitorch.site.cases.news import Side, what_differs
from canitorch.site.cases.timeline import builds_of
from canitorch.subjects.cases.changes import NewsKind, classify
from canitorch.subjects.cases.model import Case, Check
from canitorch.subjects.cases.table import Table


def upgrade_data(table: Table, case: Case) -> Json:
    """Every pair of a check's verdicts is classified here, so the page only looks them up."""
    return {"id": case.id, "title": case.title, "histories": list(_histories(table, case))}


def _histories(table: Table, case: Case) -> Iterator[Json]:
    for check in case.checks:
        for device in table.matrix.devices:
            if not check.reason_not_to_run(device):
                yield _history(table, case, check, device)


def _history(table: Table, case: Case, check: Check, device: Device) -> Json:
    verdicts = [table.result(case, check, torch, device).verdict for torch in builds_of(table)]
    distinct = {verdict: at for at, verdict in enumerate(dict.fromkeys(verdicts))}
    return {
        "check": check.name,
        "summary": check.summary or check.name,
        "role": check.role,
        "device": device,
        "verdicts": list(map(Side.of, distinct)),
        "at": [distinct[verdict] for verdict in verdicts],
        "kinds": [[classify(before, after) for after in distinct] for before in distinct],
        "differences": {
            f"{i} {j}": what_differs(before, after)
            for before, i in distinct.items()
            for after, j in distinct.items()
            if classify(before, after) is NewsKind.FAILS_DIFFERENTLY
        },
    }
