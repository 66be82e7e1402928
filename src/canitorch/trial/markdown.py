"""Findings as Markdown, for a bug report."""

import re
from collections.abc import Iterable, Mapping, Sequence

from canitorch.common.text import code_span
from canitorch.trial.findings import Findings, Group
from canitorch.trial.minimum import Minimum
from canitorch.trial.pairs import Pairs
from canitorch.trial.running import Behaviour
from canitorch.trial.suite import SuiteTable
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

MOST_LINES = 10
MOST_TESTS = 20


def findings_markdown(findings: Findings, pin: bool = False) -> str:
    rows = [[group.label, _status(group), _details(group)] for group in findings.groups]
    table = _table([f"torch ({findings.device})", "Status", "Output or error"], rows)
    lead_in, requirements = pins(findings, pin)
    ending = " ".join([lead_in, " or ".join(map(code_span, requirements))]).strip()
    return _paragraphs(headline(findings), table, *caveats(findings), coverage(findings), ending)


def suite_markdown(table: SuiteTable, pin: bool = False) -> str:
    """A column for each group of releases, and a row for each test that is not ok on all."""
    groups = [each for each in table.findings.groups if each.first.torch in table.releases]
    rows = [
        [code_span(name), *(table.tests[name][group.first.torch].full_label for group in groups)]
        for name in table.troubled
    ]
    tests = [_table(["Test", *(group.label for group in groups)], rows)] if rows else []
    return _paragraphs(findings_markdown(table.findings, pin), *tests)


def bisection_markdown(findings: Findings, tested: list[str], command: str, code: str) -> str:
    parts = []
    for change in findings.changes:
        parts += [f"**{title_of(change)}.** {gap_within(change, findings)}".strip()]
        parts += [_sides(findings, change.before, change.after, files=change.files)]
    answered = [each for each in findings.behaviours if each.answered]
    if len(answered) < 2:
        parts += [
            "Fewer than two releases could run it.",
            _sides(findings, *findings.behaviours[:1]),
        ]
    elif not findings.changes:
        lead = headline(findings) if findings.is_flaky else "**No boundary was found.**"
        parts += [lead, _sides(findings, answered[0], answered[-1])]
    script = f"<details><summary>The script</summary>\n\n{_fenced(code, 'python')}\n\n</details>"
    ending = search_caveat(findings, tested)
    return _paragraphs(*parts, *caveats(findings), ending, _fenced(command, "sh"), script)


def minimum_markdown(minimum: Minimum, command: str) -> str:
    findings, tests = minimum.findings, ""
    if failing := minimum.failing:
        rows = [
            [code_span(name), _lines((failing.tests[name].message or "").partition("\n")[0])]
            for name in minimum.set_by[:MOST_TESTS]
        ]
        more = len(minimum.set_by) - len(rows)
        if more:
            rows.append([f"{more} more", ""])
        tests = _table(["Test", f"On {failing.torch}"], rows)
    return _paragraphs(
        f"**{minimum_headline(minimum)}**",
        tests,
        *minimum_caveats(minimum),
        search_caveat(findings, minimum.tested),
        _fenced(command, "sh"),
    )


def pairs_markdown(found: Pairs) -> str:
    lines = [found.headline, ""]
    for block in found.blocks:
        told = block.first.loaded.told.partition("\n")[0]
        detail = f": {code_span(told)}" if told else ""
        lines.append(f"- **{block.first.label}**, {found.title_of(block)}{detail}")
    return "\n".join(lines)


def _sides(
    findings: Findings, *sides: Behaviour, files: Sequence[Mapping[str, str]] = ({}, {})
) -> str:
    rows = [
        [e.torch, e.label, _lines(e.told or "\n".join([e.stdout, e.logged, file_lines(written)]))]
        for e, written in zip(sides, files, strict=False)
    ]
    return _table([f"torch ({findings.device})", "Status", "Output or error"], rows)


def _paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


def _fenced(text: str, language: str) -> str:
    fence = "`" * max([3, *(len(each) + 1 for each in re.findall("`+", text))])
    return f"{fence}{language}\n{text.strip()}\n{fence}"


def _status(group: Group) -> str:
    if group.first.without_gpu:
        return f"not-run; without a GPU: {group.first.label}"
    return f"{group.first.status}, **silent change**" if group.silent_change else group.first.status


def _details(group: Group) -> str:
    output = [group.shown["stdout"], group.shown["logged"], file_lines(group.files)]
    text = _lines(group.shown["told"] or "\n".join(output))
    return f"{text}<br>(as on {group.printed_on})" if text and group.printed_on else text


def _lines(text: str) -> str:
    return "<br>".join(code_span(line) for line in excerpt(text, MOST_LINES) if line.strip())


def _table(headings: list[str], rows: Iterable[list[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join(
        "| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines
    )
