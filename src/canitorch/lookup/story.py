"""What `show` tells of a case: every distinct thing that each check did."""

from dataclasses import dataclass
from pathlib import Path

from canitorch.catalog.model import Case, Check
from canitorch.catalog.reading import select_cases
from canitorch.catalog.snippets import script_of
from canitorch.common.errors import BadInput, suggestion
from canitorch.common.grouping import grouped
from canitorch.common.project import find_knowledge, find_project
from canitorch.matrix.model import DEVICES, Device
from canitorch.results.loading import Index, load_table
from canitorch.results.model import Provenance, Setup
from canitorch.results.status import Status, Verdict
from canitorch.results.table import Table


def table_to_show(results: Path | None, pattern: str | None) -> Table:
    """The project's own cases, or if none fits the shipped ones."""
    if not pattern:
        return load_table(find_project(results))
    index = Index(find_project(results))
    try:
        chosen = select_cases(index.cases, [pattern])
    except BadInput:
        index = Index(find_knowledge(results))
        chosen = select_cases(index.cases, [pattern])
    return index.table({case.id for case in chosen})


def script_to_show(table: Table, name: str) -> str:
    if len(table.cases) != 1:
        raise BadInput("--script needs one case", "Name it: canitorch show CASE --script CHECK.")
    (case,) = table.cases
    checks = {check.name: check for check in case.checks}
    if not (check := checks.get(name) or checks.get(f"test_{name}")):
        raise BadInput(f"{case.id} has no check '{name}'", suggestion(name, checks))
    if not (script := script_of(case, check)):
        raise BadInput(f"{name} uses a fixture of pytest's", f"Run it with: pytest {case.path}")
    return script


@dataclass(frozen=True)
class Row:
    """The releases on which a check did one thing."""

    verdict: Verdict
    device: Device
    releases: tuple[str, ...]
    other_setup: str = ""  # set where this is not the measurement that the cell shows


def rows_of(table: Table, case: Case, check: Check) -> list[Row]:
    """One for each distinct verdict, oldest first, with the gaps last."""
    seen = []
    for device in table.matrix.devices:
        for torch in table.columns(device):
            result = table.result(case, check, torch, device)
            others = [(f.verdict, _setup_name(f.setup, f.provenance)) for f in result.disagreeing]
            for verdict, setup in dict.fromkeys([(result.verdict, ""), *others]):
                seen.append(((verdict, device, setup), torch))
    rows = [Row(v, device, tuple(on), setup) for (v, device, setup), on in grouped(seen).items()]
    return sorted(rows, key=lambda row: row.verdict.status is Status.NOT_RUN)


def shared_gaps(rows: dict[Check, list[Row]]) -> list[Row]:
    """Those of every check that could run on the device. They are said once."""
    shared = []
    for device in DEVICES:
        runnable = [each for check, each in rows.items() if not check.reason_not_to_run(device)]
        shared += [
            row
            for row in next(iter(runnable), [])
            if (row.verdict.status, row.device) == (Status.NOT_RUN, device)
            and not row.verdict.without_gpu
            and all(row in each for each in runnable)
        ]
    return shared


def _setup_name(setup: Setup, provenance: Provenance) -> str:
    machine = provenance.gpu or provenance.cpu
    return ", ".join([f"source {setup.source}", f"Python {setup.python}", *setup.pins, machine])
