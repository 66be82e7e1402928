"""The sentences that the terminal, Markdown and HTML share."""

from canitorch.matrix.ranges import describe
from canitorch.text import counted
from canitorch.trial.findings import Findings

MAX_LINE = 500


def excerpt(text: str, most_lines: int) -> list[str]:
    lines = text.split("\n") if text else []
    if len(lines) > most_lines:
        half = most_lines // 2
        lines[half:-half] = [f"[{counted(len(lines) - 2 * half, 'line')} more: see --json]"]
    return [line if len(line) <= MAX_LINE else f"{line[:MAX_LINE]}..." for line in lines]


def caveats(findings: Findings) -> list[str]:
    confounded = [
        f"From {change.before.torch} to {change.after.torch} the set-up changes too: "
        f"{', '.join(change.also_changes)}."
        for change in findings.changes
        if change.also_changes
    ]
    return [*confounded, *findings.remarks]


def coverage(findings: Findings) -> str:
    ran = f"Ran on {counted(len(findings.measured), 'release')} ({findings.device})."
    if not findings.unmeasured:
        return ran
    return f"{ran} Nothing is known of {describe(findings.unmeasured, findings.known)}."


def pins(findings: Findings) -> tuple[str, list[str]]:
    """A lead-in, and the requirements that it leads to."""
    working = [group for group in findings.groups if group.first.worked]
    if findings.works_on:
        return "Works on:", [f"torch{findings.works_on}"]
    if not working:
        return "It works on none of those that ran." if findings.measured else "Nothing ran.", []
    specifiers = [f"torch{group.specifier}" for group in working if group.specifier]
    if not specifiers:
        return "It works, on a build that is no release and so has no pin.", []
    return "The results differ where it runs, so there is no single pin:", specifiers
