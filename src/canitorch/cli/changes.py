"""What `diff` prints on a terminal."""

from collections.abc import Sequence

from canitorch.cli.output import say
from canitorch.service.markdown import NO_CHANGE
from canitorch.service.news import Comparison, sections


def print_changes(comparisons: Sequence[Comparison]) -> None:
    for index, comparison in enumerate(comparisons):
        say("\n" * bool(index) + comparison.title, "bold underline")
        if not comparison.changes:
            say(NO_CHANGE)
        for kind, rows in sections(comparison).items():
            say(f"\n{kind.heading}", "bold")
            for row in rows:
                say(f"  {row.what} on {row.where}: {row.change}")
                if row.detail:
                    say(f"    {row.detail}", "dim")
