"""What `merge` prints."""

from canitorch.cli.output import say, say_json
from canitorch.results.table import Finding, Table
from canitorch.service.merging import Merged
from canitorch.text import counted


def print_merge(table: Table, merged: Merged, as_json: bool) -> None:
    disagreements = [
        {
            "cell": name,
            "case": case.id,
            "check": check.name,
            "seen": [_seen(finding) for finding in result.findings],
        }
        for name in merged.cells
        if name in table.cells
        for case, check, result in table.disagreements(table.cells[name])
    ]
    if as_json:
        say_json({**vars(merged), "disagreements": disagreements})
        return
    news = ", ".join(merged.changed + ["the census"] * merged.census_changed) or "none"
    say(f"Read {counted(len(merged.cells), 'cell')}. News in: {news}.")
    for each in disagreements:
        say("Disagreement in {case}::{check} on {cell}:".format_map(each), "bold")
        for seen in each["seen"]:
            say(f"  {seen}")


def _seen(finding: Finding) -> str:
    setup, origin = finding.setup, finding.provenance
    where = f"{setup.build}, Python {setup.python}, {origin.gpu or origin.cpu}"
    return f"{finding.verdict.status} with {where}, since {finding.record.since[:10]}"
