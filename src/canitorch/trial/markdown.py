"""Findings as a table for a bug report."""

from collections.abc import Iterable

from canitorch.text import code_span
from canitorch.trial.findings import Findings, Group
from canitorch.trial.suite import SuiteTable
from canitorch.trial.wording import caveats, coverage, excerpt, pins

MOST_LINES = 10


def findings_markdown(findings: Findings) -> str:
    rows = [[group.label, _status(group), _details(group)] for group in findings.groups]
    table = _table([f"torch ({findings.device})", "Status", "Output or error"], rows)
    lead_in, requirements = pins(findings)
    ending = " ".join([lead_in, " or ".join(map(code_span, requirements))]).strip()
    return "\n\n".join([table, *caveats(findings), coverage(findings), ending])


def suite_markdown(table: SuiteTable) -> str:
    """A column for each group of releases, and a row for each test that is not ok on all."""
    groups = [each for each in table.findings.groups if each.first.torch in table.releases]
    rows = [
        [code_span(name), *(table.tests[name][group.first.torch].status for group in groups)]
        for name in table.troubled
    ]
    tests = [_table(["Test", *(group.label for group in groups)], rows)] if rows else []
    return "\n\n".join([*tests, findings_markdown(table.findings)])


def _status(group: Group) -> str:
    return f"{group.first.status}, **silent change**" if group.silent_change else group.first.status


def _details(group: Group) -> str:
    text = group.first.message or group.first.stdout
    return "<br>".join(code_span(line) for line in excerpt(text, MOST_LINES) if line.strip())


def _table(headings: list[str], rows: Iterable[list[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join(
        "| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines
    )
