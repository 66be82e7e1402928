"""The releases on which a case fails, warns and works."""

from canitorch.catalog.model import Case
from canitorch.matrix.model import Device
from canitorch.results.status import WORST_FIRST, Status
from canitorch.results.table import Table


def releases_by_status(table: Table, case: Case, device: Device) -> dict[Status, list[str]]:
    """Worst first, and only what was measured."""
    grouped: dict[Status, list[str]] = {status: [] for status in WORST_FIRST}
    for torch in table.releases:
        grouped[table.case_verdict(case, torch, device).status].append(torch)
    return {status: each for status, each in grouped.items() if each and status != Status.NOT_RUN}
