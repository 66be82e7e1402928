"""What `try`, `bisect` and `new` print."""

from collections.abc import Sequence

from rich.text import Text

from canitorch.cli.gaps import note_gaps
from canitorch.cli.output import say, status_text, styled
from canitorch.matrix.ranges import describe
from canitorch.results.status import Status
from canitorch.text import counted
from canitorch.trial.behaviour import Behaviour
from canitorch.trial.findings import Change, Findings, Group
from canitorch.trial.suite import SuiteTable
from canitorch.trial.wording import caveats, coverage, excerpt, pins

MOST_LINES = 20
MOST_WARNINGS = 3
MOST_TESTS = 40
INDENT = " " * 8


def print_groups(findings: Findings) -> None:
    for group in findings.groups:
        _print_group(group, findings)
    say()


def print_findings(findings: Findings) -> None:
    print_groups(findings)
    for sentence in [*caveats(findings), coverage(findings)]:
        say(sentence)
    lead_in, requirements = pins(findings)
    say(("\n  " if len(requirements) > 1 else " ").join([lead_in, *requirements]), "bold")


def print_suite(table: SuiteTable) -> None:
    troubled = table.troubled
    for name in troubled[:MOST_TESTS]:
        say(name, "bold")
        alike: dict[tuple[Status, str], list[str]] = {}
        for torch, verdict in table.tests[name].items():
            first_line = (verdict.message or "").partition("\n")[0][:120]
            alike.setdefault((verdict.status, first_line), []).append(torch)
        for (status, message), releases in alike.items():
            where = describe(releases, table.findings.known)
            say(
                Text.assemble("  ", _heading(status, where), styled(f"  {message}".rstrip(), "dim"))
            )
    if len(troubled) > MOST_TESTS:
        say(f"And {counted(len(troubled) - MOST_TESTS, 'more test')}: see --html or --json.")
    if table.tests:
        passing = len(table.tests) - len(troubled)
        say(f"Passing on every release that ran tests: {passing:,} of {len(table.tests):,}.\n")
    print_findings(table.findings)


def print_bisection(findings: Findings, tested: Sequence[str], exhaustive: str) -> None:
    """`exhaustive` is the command that tries every release."""
    note_gaps(findings.problems, findings.known)
    for change in findings.changes:
        _print_change(change, findings)
    if len(findings.measured) < 2:
        say("Fewer than two releases could run it, so there is nothing to compare.")
        return
    if not findings.changes:
        ends = f"{findings.measured[0]} and {findings.measured[-1]}"
        say(f"Both ends, {ends}, behave alike, so there is no boundary to close in on.", "bold")
        _print_side(next(each for each in findings.behaviours if each.ran))
        say()
    for sentence in caveats(findings):
        say(sentence)
    say(f"Tested {counted(len(tested), 'release')} ({findings.device}): {', '.join(tested)}.")
    say(f"A search can miss a short-lived change between those. To try each release: {exhaustive}")


def _print_change(change: Change, findings: Findings) -> None:
    before, after = change.before.torch, change.after.torch
    say(f"{change.kind.capitalize()} between {before} and {after}", "bold")
    _print_side(change.before)
    _print_side(change.after)
    order = [*findings.known, after]  # a nightly comes last
    if skipped := order[order.index(before) + 1 : order.index(after)]:
        say(f"Not measured in between: {describe(skipped, findings.known)}.")
    say()


def _print_side(behaviour: Behaviour) -> None:
    say(_heading(behaviour.status, behaviour.torch))
    _print_lines(behaviour.message or behaviour.stdout)


def _print_group(group: Group, findings: Findings) -> None:
    first, heading = group.first, _heading(group.first.status, group.label)
    if group.silent_change:
        oldest = next(each.torch for each in findings.behaviours if each.worked)
        heading.append(styled(f"  silent change: differs from {oldest}", "bold magenta"))
    say(heading)
    _print_lines(first.stdout, "" if first.worked else "dim")
    if first.line:
        _print_lines(f"line {first.line}: {first.statement}", "dim")
    elif not first.worked:
        _print_lines("\n".join(first.stderr.split("\n")[-3:]), "dim")
    _print_lines(first.message or "")
    for warning, releases in list(group.warnings.items())[:MOST_WARNINGS]:
        first_line = warning.partition("\n")[0][:160]
        _print_lines(f"on {describe(releases, group.known)}: {first_line}", "yellow")


def _heading(status: Status, releases: str) -> Text:
    return Text.assemble(
        status_text(status), " " * (len(INDENT) - len(status)), styled(releases, "bold")
    )


def _print_lines(text: str, style: str = "") -> None:
    for line in excerpt(text, MOST_LINES):
        say(f"{INDENT}{line}", style)
