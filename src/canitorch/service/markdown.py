"""A diff as Markdown, for a step summary or a pull request."""

from collections.abc import Iterable

from canitorch.service.news import Comparison, sections
from canitorch.text import code_span

NO_CHANGE = "Nothing changed."


def news_markdown(comparisons: Iterable[Comparison]) -> str:
    lines = []
    for comparison in comparisons:
        before, after = code_span(comparison.before), code_span(comparison.after)
        device = f" on {comparison.device}" if comparison.device else ""
        lines += [f"## From {before} to {after}{device}", ""]
        if not comparison.changes:
            lines += [NO_CHANGE, ""]
        for kind, rows in sections(comparison).items():
            lines += [f"### {kind.heading}", ""]
            for row in rows:
                detail = f": {code_span(row.detail)}" if row.detail else ""
                lines.append(
                    f"- {code_span(row.what)} on {code_span(row.where)}, {row.change}{detail}"
                )
            lines.append("")
    return "\n".join(lines)


def shortened(markdown: str, limit: int) -> str:
    """Whole lines within `limit` bytes."""
    if len(markdown.encode()) <= limit:
        return markdown
    ending = "\n\nCut short here. `canitorch diff` prints all of it.\n"
    kept = markdown.encode()[: limit - len(ending)].rpartition(b"\n")[0]
    return kept.decode() + ending
