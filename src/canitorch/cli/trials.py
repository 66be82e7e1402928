"""What `try`, `bisect` and `new` share."""

import os
import shlex
import sys
from collections.abc import Sequence

from rich.text import Text

from canitorch.cli.options import CellOptions, TrialOptions
from canitorch.cli.output import say, status_text, styled
from canitorch.cli.running import cell_request, note_gaps
from canitorch.common.errors import BadInput
from canitorch.common.grouping import grouped
from canitorch.common.project import find_project
from canitorch.common.text import counted, without_credentials
from canitorch.matrix.loading import load_matrix
from canitorch.matrix.ranges import describe
from canitorch.results.status import WITHOUT_GPU_MEANS
from canitorch.trial.findings import Boundary, Findings, Group
from canitorch.trial.minimum import Minimum
from canitorch.trial.pairs import Pairs
from canitorch.trial.running import Behaviour
from canitorch.trial.suite import SuiteTable
from canitorch.trial.trying import Trial
from canitorch.trial.wording import (
    caveats,
    coverage,
    excerpt,
    gap_within,
    headline,
    minimum_caveats,
    minimum_headline,
    pins,
    search_caveat,
    title_of,
)
from canitorch.trial.written_files import file_lines

MOST_LINES = 20
MOST_WARNINGS = 3
MOST_TESTS = 40
INDENT = " " * 8


def open_trial(cells: CellOptions, options: TrialOptions, warm: bool = False) -> Trial:
    given = vars(options).copy()
    request = cell_request(cells, warm=given.pop("warm") or warm)
    return Trial(request, load_matrix(find_project().matrix_file), **given)


def refuse_conflicts(markdown: bool, as_json: bool, pytest: str | None, code: str | None) -> None:
    if markdown and as_json:
        raise BadInput("--markdown and --json both want standard output", "Choose one.")
    if pytest is not None and code is not None:
        raise BadInput("-c and --pytest both say what to run", "Choose one.")


def command_to_share(trial: Trial) -> str:
    """As it was typed, without what belongs to this machine."""
    words = [each for each in sys.argv[1:] if each not in ("--markdown", "--warm")]
    local = [_shortened(each) if os.path.isabs(each) else each for each in words]
    secrets = trial.request.settings.confinement.secrets
    return without_credentials(shlex.join(["canitorch", *map(secrets.masked, local)]))


def _shortened(path: str) -> str:
    relative = os.path.relpath(path)
    return os.path.basename(path) if relative.startswith("..") else relative


def script_arguments(file: str | None, code: str | None, arguments: list[str] | None) -> list[str]:
    """As for python -c, all that follows the code is arguments."""
    return ([] if code is None or file is None else [file]) + (arguments or [])


def print_groups(findings: Findings) -> None:
    for group in findings.groups:
        _print_group(group, findings)
    say()


def print_findings(findings: Findings, pin: bool = False) -> None:
    _print_headline(headline(findings))
    _print_evidence(findings, pin)


def _print_headline(text: str) -> None:
    if text:
        say(f"{text}\n", "bold")


def _print_evidence(findings: Findings, pin: bool) -> None:
    print_groups(findings)
    for sentence in [*caveats(findings), coverage(findings)]:
        say(sentence)
    lead_in, requirements = pins(findings, pin)
    if lead_in:
        say(("\n  " if len(requirements) > 1 else " ").join([lead_in, *requirements]), "bold")


def print_suite(table: SuiteTable, pin: bool = False) -> None:
    _print_headline(headline(table.findings))
    troubled = table.troubled
    for name in troubled[:MOST_TESTS]:
        say(name, "bold")
        row = table.tests[name].items()
        alike = grouped(
            (((v.without_gpu or v).label, (v.message or "").partition("\n")[0][:120]), t)
            for t, v in row
        )
        for (status, message), releases in alike.items():
            heading = _heading(status, describe(releases, table.findings.known))
            say(Text.assemble("  ", heading, styled(f"  {message}".rstrip(), "dim")))
    if len(troubled) > MOST_TESTS:
        say(f"And {counted(len(troubled) - MOST_TESTS, 'more test')}: see --html or --json.")
    if table.tests:
        passing = len(table.tests) - len(troubled)
        ending = "With no error" if table.findings.is_without_gpu else "Passing"
        say(f"{ending} on every release that ran tests: {passing:,} of {len(table.tests):,}.\n")
    _print_evidence(table.findings, pin)


def print_pairs(found: Pairs) -> None:
    _print_headline(found.headline)
    for block in found.blocks:
        loaded = block.first.loaded
        say(_heading(block.first.label, found.title_of(block)))
        if loaded.line:
            _print_lines(f"line {loaded.line}: {loaded.statement}", "dim")
        _print_lines(loaded.stdout if block.first.differs else loaded.told.partition("\n")[0])


def print_minimum(minimum: Minimum) -> None:
    note_gaps(minimum.findings.problems, minimum.findings.known)
    _print_headline(minimum_headline(minimum))
    if failing := minimum.failing:
        say(f"Set by {counted(len(minimum.set_by), 'test')}, failing on {failing.torch}:")
        for name in minimum.set_by[:MOST_TESTS]:
            say(Text.assemble(status_text(failing.tests[name].status), styled(name)))
            _print_lines((failing.tests[name].message or "").partition("\n")[0][:160], "dim")
        if len(minimum.set_by) > MOST_TESTS:
            say(f"And {len(minimum.set_by) - MOST_TESTS} more: see --json.")
        say()
    for each in minimum.findings.behaviours:
        if each.tests:
            say(Text.assemble(_heading(each.label, each.torch), styled(f"  {each.told}", "dim")))
    say()
    for sentence in [*minimum_caveats(minimum), search_caveat(minimum.findings, minimum.tested)]:
        say(sentence)


def print_bisection(findings: Findings, tested: Sequence[str], exhaustive: str) -> None:
    """`exhaustive` is the command that tries every release."""
    note_gaps(findings.problems, findings.known)
    for change in findings.changes:
        _print_change(change, findings)
    if len(findings.answered) < 2:
        say("Fewer than two releases could run it, so there is nothing to compare.")
        return
    if not findings.changes and findings.is_flaky:
        _print_headline(headline(findings))
        print_groups(findings)
    elif not findings.changes:
        ends = f"{findings.answered[0]} and {findings.answered[-1]}"
        say(f"Both ends, {ends}, behave alike, so there is no boundary to close in on.", "bold")
        _print_side(next(each for each in findings.behaviours if each.answered))
        say()
    for sentence in caveats(findings):
        say(sentence)
    if findings.is_without_gpu:
        say(WITHOUT_GPU_MEANS)
    say(f"{search_caveat(findings, tested)} To try each release: {exhaustive}")


def _print_change(change: Boundary, findings: Findings) -> None:
    say(title_of(change), "bold")
    for side, files in zip((change.before, change.after), change.files, strict=True):
        _print_side(side)
        _print_lines(file_lines(files))
    if gap := gap_within(change, findings):
        say(gap)
    say()


def _print_side(behaviour: Behaviour) -> None:
    say(_heading(behaviour.label, behaviour.torch))
    _print_lines(behaviour.told or behaviour.stdout)
    _print_lines(behaviour.logged if behaviour.worked else "")


def _print_group(group: Group, findings: Findings) -> None:
    first, heading = group.first, _heading(group.first.label, group.label)
    if group.silent_change:
        oldest = next(each.torch for each in findings.behaviours if each.worked)
        heading.append(styled(f"  silent change: differs from {oldest}", "bold magenta"))
    if group.printed_on:
        heading.append(styled(f"  as printed on {group.printed_on}", "dim"))
    say(heading)
    for name in ("stdout", "logged"):
        _print_lines(group.shown[name], "" if first.worked else "dim")
    _print_lines(file_lines(group.files))
    place = f"in {first.place}" if first.place else ""
    if first.line:
        _print_lines(f"line {first.line}{place and ', '}{place}: {first.statement}", "dim")
    elif place:
        _print_lines(place, "dim")
    elif not first.worked and first.stderr != first.logged and len(group.members) == 1:
        _print_lines("\n".join(first.stderr.split("\n")[-3:]), "dim")
    _print_lines(group.shown["told"])
    for warning, releases in list(group.warnings.items())[:MOST_WARNINGS]:
        first_line = warning.partition("\n")[0][:160]
        _print_lines(f"on {describe(releases, group.known)}: {first_line}", "yellow")


def _heading(status: str, releases: str) -> Text:
    return Text.assemble(status_text(status), styled(releases, "bold"))


def _print_lines(text: str, style: str = "") -> None:
    for line in excerpt(text, MOST_LINES):
        say(f"{INDENT}{line}", style)
