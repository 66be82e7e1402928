"""A case as `show CASE` tells it, and the parts that `why` shares."""

import textwrap
from collections.abc import Iterable, Sequence

from rich.text import Text

from canitorch.catalog.model import KINDS, Case, Check, Reported
from canitorch.catalog.snippets import key_lines
from canitorch.cli.output import say, status_text, stdout, styled
from canitorch.lookup.history import History
from canitorch.lookup.remedy import ANALOGUE, Remedy, remedy_for
from canitorch.lookup.story import Row, rows_of, shared_gaps
from canitorch.matrix.model import Device
from canitorch.matrix.ranges import describe
from canitorch.results.status import WITHOUT_GPU_MEANS, Status
from canitorch.results.table import Table

WIDEST_PROSE = 100


def print_story(table: Table, case: Case) -> None:
    say(case.title, "bold")
    say(f"{case.id}, {case.topic}", "dim")
    for paragraph in filter(None, case.cause.split("\n\n")):
        say()
        prose(paragraph)
    rows = {check: rows_of(table, case, check) for check in case.checks}
    shared = shared_gaps(rows)
    for title, checks in (("What happens", case.repros), ("Workarounds", case.workarounds)):
        for check in checks:
            say(f"\n{title}" if check is checks[0] else "", "bold")
            is_measured = any(row.verdict.status is not Status.NOT_RUN for row in rows[check])
            own = [row for row in rows[check] if not (is_measured and row in shared)]
            _print_check(table, case, check, own)
    if shared:
        heading("Not run, for any check")
    for row in shared:
        say(f"  {row.device:5}{describe(row.releases, table.known)} ({row.verdict.reason})")
    if any(row.verdict.without_gpu for each in rows.values() for row in each):
        say()
        prose(WITHOUT_GPU_MEANS, style="italic")
    if case.meta.sources:
        heading("Sources")
        say("\n".join(f"  {each}" for each in case.meta.sources))
    say(f"\nAny check as a script that runs alone: canitorch show {case.id} --script CHECK", "dim")


def print_remedy(remedy: Remedy, indent: int = 0) -> None:
    if fix := remedy.fix:
        prose(f"What to do: {fix.advice}", indent, "bold")
        print_code(remedy.code, indent + 2, "before  ", "dim")
        print_code(fix.code, indent + 2, "after   ")
        if fix.check.caution:
            prose(f"Caution: {fix.check.caution}", indent + 2, "yellow")
        unproven = "" if remedy.is_verified or not fix.verified else " Not where you need it."
        prose(fix.evidence + unproven, indent + 2)
    elif remedy.repro.no_workaround or remedy.workarounds:
        reason = remedy.repro.no_workaround or "those of the case fail where they are needed."
        prose(f"No workaround: {reason}", indent, "bold")
    for pin in remedy.pins:
        lead_in = "Or pin" if remedy.fix else "Pin"
        say(f"{'':{indent}}{lead_in}, as measured on {pin.device}: torch{pin.specifier}")
        if pin.caution:
            prose(f"Caution: {pin.caution}", indent + 2, "yellow")
    if remedy.no_pin:
        prose(remedy.no_pin, indent)


def heading(title: str) -> None:
    say()
    say(title, "bold")


def prose(text: str, indent: int = 0, style: str = "") -> None:
    margin, width = " " * indent, max(40, min(stdout.width, WIDEST_PROSE))
    lines = textwrap.wrap(text, width - indent, break_long_words=False, break_on_hyphens=False)
    say("\n".join(margin + line for line in lines), style)


def print_code(code: str, indent: int, label: str = "", style: str = "cyan") -> None:
    for at, line in enumerate(code.split("\n")):
        margin = " " * indent + (" " * len(label) if at else label)
        say(Text.assemble(margin, styled(line, style)) if line else "")


def status_line(indent: int, label: str, device: Device, rest: str) -> Text:
    return Text.assemble(" " * indent, status_text(label), styled(f"{device:5}{rest}"))


def reported_line(indent: int, status: str, device: Device, releases: Iterable[str]) -> Text:
    """Never in a status's colour or column, so that it cannot pass for a measurement."""
    claim = f"reported, not measured: {status} on {device} {', '.join(releases)}"
    return styled(" " * indent + claim, "italic")


def _print_check(table: Table, case: Case, check: Check, rows: Sequence[Row]) -> None:
    kind = KINDS.get(check.change) if check.role == "repro" else None
    about = ", ".join(filter(None, [check.name, kind, ANALOGUE if check.is_analogue else ""]))
    say(Text.assemble("  ", styled(check.summary), styled(f" ({about})", "dim")))
    print_code(key_lines(case, check), 6)
    for name, text in (("Only if", check.only_if), ("Caution:", check.caution)):
        if text:
            prose(f"{name} {text}", 4, "yellow")
    for row in rows:
        verdict = row.verdict
        line = status_line(4, verdict.label, row.device, describe(row.releases, table.known))
        if gives := History(table, case, check, row.device).gives(verdict):
            line.append(styled(f"  gives {gives}"))
        if host := verdict.without_gpu:
            line.append(styled(f"  without a GPU: {host.label}", "italic"))
        line.append(styled(f" ({verdict.reason})" if verdict.reason and not host else "", "dim"))
        if verdict.unexpected:
            line.append(styled(" unexpected: it fits no known signature", "bold"))
        if row.other_setup:
            line.append(styled(f" in a set-up that disagrees ({row.other_setup})", "bold"))
        say(line)
        if verdict.message and not verdict.values:
            say(textwrap.indent(verdict.message, " " * 12))
        if host and host.message:
            say(textwrap.indent(host.message, " " * 12), "italic")
    _print_reports(case.claims_about(check))
    if check.role == "repro":
        print_remedy(remedy_for(table, case, check), 4)


def _print_reports(reports: Iterable[Reported]) -> None:
    for report in reports:
        say(reported_line(4, report.status, report.device, report.torch))
        for text in filter(None, [report.message, report.note]):
            say(textwrap.indent(text, " " * 12), "italic")
