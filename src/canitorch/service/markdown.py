"""A diff as Markdown, for a step summary or a pull request."""

import re
from collections.abc import Iterable

from canitorch.service.news import Comparison, sections
from canitorch.text import printable

NO_CHANGE = "Nothing changed."


def news_markdown(comparisons: Iterable[Comparison]) -> str:
    lines = []
    for comparison in comparisons:
        device = f" on {comparison.device}" if comparison.device else ""
        lines += [f"## From {code(comparison.before)} to {code(comparison.after)}{device}", ""]
        if not comparison.changes:
            lines += [NO_CHANGE, ""]
        for kind, rows in sections(comparison).items():
            lines += [f"### {kind.heading}", ""]
            for row in rows:
                detail = f": {code(row.detail)}" if row.detail else ""
                lines.append(f"- {code(row.what)} on {code(row.where)}, {row.change}{detail}")
            lines.append("")
    return "\n".join(lines)


def code(text: str) -> str:
    """A code span, in which a message can be no markup, link or mention."""
    text = " ".join(printable(text).split())
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def shortened(markdown: str, limit: int) -> str:
    """Whole lines within `limit` bytes."""
    if len(markdown.encode()) <= limit:
        return markdown
    ending = "\n\nCut short here. `canitorch diff` prints all of it.\n"
    kept = markdown.encode()[: limit - len(ending)].rpartition(b"\n")[0]
    return kept.decode() + ending
