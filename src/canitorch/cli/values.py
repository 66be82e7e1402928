"""Prints findings of the census of values, for `values`, `api` and `diff`."""

from collections.abc import Sequence

from canitorch.cli.output import say, styled
from canitorch.common.text import counted
from canitorch.results.document import Json

MOST_SHOWN = 10


def print_findings(findings: Sequence[Json], rest: str | None) -> None:
    """`rest` is the command that lists all, if only the first few are to be shown."""
    for each in findings[: MOST_SHOWN if rest else None]:
        about = f"  {each['subject']}: {each['kind']}, {each['audience']}"
        say(styled(f"  {each['id']}", "bold") + styled(about))
        _print_example(each)
    if rest and len(findings) > MOST_SHOWN:
        say(f"  And {len(findings) - MOST_SHOWN:,} more, which fewer would meet: {rest}")


def print_finding(finding: Json) -> None:
    say(f"{finding['subject']}: another {finding['kind']} from {finding['release']}", "bold")
    _print_example(finding)
    say(f"\n{counted(finding['calls'], 'call')} changed, of: {', '.join(finding['names'])}\n")
    say(finding["script"])
    extras = " --with torchvision" if "torchvision" in finding["script"] else ""
    say(
        f"To see it: canitorch values {finding['id']} --script | canitorch try - "
        f"--torch {finding['before']},{finding['after']}{extras}"
    )


def _print_example(finding: Json) -> None:
    inputs = f", where {'; '.join(finding['inputs'])}" if finding["inputs"] else ""
    say(f"    {finding['call']}{inputs}", "dim")
    width = max(len(finding["before"]), len(finding["after"]))
    say(f"    {finding['before']:<{width}}  {finding['was']}")
    say(f"    {finding['after']:<{width}}  {finding['is']}")
    for mark in finding["marks"]:
        say(f"    {mark}", "yellow")
