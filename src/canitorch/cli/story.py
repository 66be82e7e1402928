"""One case, as `show CASE` and `why` tell it."""

from collections import defaultdict

from rich.padding import Padding
from rich.text import Text

from canitorch.catalog.model import Case, Check
from canitorch.cli.output import say, status_text, styled
from canitorch.matrix.ranges import describe
from canitorch.results.table import Table


def print_story(table: Table, case: Case) -> None:
    say(f"{case.title} ({case.id})", "bold")
    say(Padding(styled(case.cause), (0, 0, 1, 0)))
    for check in case.checks:
        _print_check(table, case, check)


def _print_check(table: Table, case: Case, check: Check) -> None:
    say(f"{check.name}: {check.summary}")
    for device in table.matrix.devices:
        grouped = defaultdict(list)
        for torch in table.columns(device):
            grouped[table.result(case, check, torch, device).verdict].append(torch)
        for verdict, releases in grouped.items():
            where = f" {device} {describe(releases, table.releases)} {'unexpected ' * verdict.unexpected}"
            say(
                Text.assemble(
                    "  ",
                    status_text(verdict.status),
                    where,
                    styled(verdict.message or verdict.reason or ""),
                )
            )
