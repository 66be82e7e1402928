"""The first draft of a case file, from a script and what it did."""

import json
import re
from pathlib import Path

from canitorch.catalog.reading import case_id
from canitorch.errors import BadInput
from canitorch.project import Project
from canitorch.results.status import FAILING, Status
from canitorch.syntax import parse
from canitorch.trial.alike import headline
from canitorch.trial.findings import Findings
from canitorch.trial.sources import Source
from canitorch.trial.wrapping import INDENT, wrap

NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,99}")
MAX_SIGNATURE = 160
CHANGEABLE = re.compile(r"0x\.\.\.|tmp\.\.\.|\S*\.\.\./\S*")  # see probe/messages.py


def draft_path(project: Project, name: str, topic: str | None) -> Path:
    """Outside a project it goes in the working directory, where plain pytest can run it."""
    for word in (name, *filter(None, [topic])):
        if not NAME.fullmatch(word):
            raise BadInput(f"'{word}' cannot name a case or a topic", "Write it like my-bug.")
    folder = Path.cwd() if project.is_shipped else project.cases
    path = folder / (topic or "") / f"test_{name.replace('-', '_')}.py"
    others = [path] if project.is_shipped else folder.rglob("test_*.py")
    for other in others:
        if other.exists() and case_id(other) == case_id(path):
            raise BadInput(f"{other} is already the case '{case_id(path)}'", "Pick another name.")
    return path


def draft_case(name: str, source: Source, findings: Findings) -> str:
    changed = [group.first.stdout for group in findings.groups if group.silent_change]
    failed_lines = {each.line for each in findings.behaviours if each.line}
    helpers, body = wrap(source.code, parse(source.code), failed_lines)
    if changed:
        oldest = next(each.stdout for each in findings.behaviours if each.worked)
        body += [
            f"{INDENT}# TODO: assert the right values. This is what the oldest release printed.",
            f"{INDENT}assert capsys.readouterr().out.rstrip() == {oldest!r}",
        ]
    signatures = [*_signatures(findings), *(f"assert {each!r}"[:MAX_SIGNATURE] for each in changed)]
    title = re.sub("[-_]+", " ", name).capitalize()
    lines = [f'"""{title}', "", "TODO: the cause, in a few plain sentences.", '"""', ""]
    lines += [*helpers, "", ""] if helpers else []
    lines += [f"# Observed on {findings.device}:"]
    lines += [f"#   {group.first.status} on {group.label}" for group in findings.groups]
    lines += ["CASE = {", '    "sources": [],', '    "signatures": [']
    lines += [
        f"        {json.dumps(each, ensure_ascii=False)}," for each in dict.fromkeys(signatures)
    ]
    lines += ["    ],", "}", "", "", f"def test_repro({'capsys' if changed else ''}):"]
    return "\n".join([*lines, f'{INDENT}"""TODO: what this check does."""', *body, ""])


def _signatures(findings: Findings) -> list[str]:
    found = []
    for each in findings.behaviours:
        if each.status in FAILING - {Status.FLAKY} and each.message:
            text = CHANGEABLE.sub("*", headline(each.message))[:MAX_SIGNATURE]
            found.append("AssertionError: assert" if text == "AssertionError" else text)
    return found
