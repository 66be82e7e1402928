"""What `run` prints at its end."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from canitorch.catalog.model import Case
from canitorch.cli.gaps import note_gaps
from canitorch.cli.output import note, say, say_json
from canitorch.cli.tables import Columns, overview
from canitorch.matrix.ranges import describe
from canitorch.matrix.selectors import Selection
from canitorch.results.table import Table
from canitorch.runner.cases import Summary, Unexpected
from canitorch.text import counted


def print_run(
    table: Table,
    cases: Sequence[Case],
    selection: Selection,
    summary: Summary,
    unexpected: Sequence[Unexpected],
    index: Path | None,
    as_json: bool,
) -> None:
    if not as_json:
        columns: Columns = defaultdict(list)
        for cell in selection.cells:
            columns[cell.device].append(summary.builds.get(cell.id, cell.torch))
        say(overview(table, cases, columns))
    note_gaps(summary.problems, table.releases)
    for (cell_id, key), reason in summary.unmeasured.items():
        note(f"not-run on {cell_id}, {key}: {reason}")
    grouped = defaultdict(list)
    for each in unexpected:
        grouped[each.case, each.check, each.device, each.message].append(each.torch)
    for (case, check, device, message), releases in grouped.items():
        where = f"{case}::{check} on {device}, {describe(releases, table.releases)}"
        note(f"unexpected in {where}: {message}", "bold")
    if as_json:
        not_run = [{"cell": cell, "reason": str(why)} for cell, why in summary.problems.items()]
        not_run += [
            {"cell": cell, "check": key, "reason": reason}
            for (cell, key), reason in summary.unmeasured.items()
        ]
        counts = {"ran": summary.ran, "reused": summary.reused}
        found = {"unexpected": [vars(each) for each in unexpected], "not_run": not_run}
        say_json(counts | found | {"report": index and str(index)})
        return
    say(f"Ran {counted(summary.ran, 'check')}, reused {summary.reused:,}.")
    if index:
        say(f"Report: {index}")
