"""What takes the place of a name, by torch's own messages and by the cases' verified fixes."""

import re
from collections.abc import Iterator

from canitorch.answers.fixes.fix import Fix
from canitorch.answers.fixes.remedy import remedy_for
from canitorch.subjects.cases.table import Table
from canitorch.subjects.names.reading import NameCensus

POINTS_TO = re.compile(
    r"(?:in favou?r of|[Uu]s(?:e|ing)|replaced (?:by|with)|(?:moved|renamed) to) (?:the )?"
    r"(?::\w+:)?[`'\"]*(torch\w*(?:\.\w+)+)"
)
MAX_STEPS = 3  # torch.gesv points to torch.solve, and that to torch.linalg.solve


def successors(census: NameCensus, table: Table, name: str) -> list[Fix]:
    """The best first. `table` holds at least the cases about this name."""
    return [*verified_successors(table, name), *told_successors(census, name)]


def verified_successors(table: Table, name: str) -> Iterator[Fix]:
    for case in table.cases:
        for repro in (each for each in case.repros if name in each.apis):
            for fix in (each.fix for each in remedy_for(table, case, repro).workarounds):
                caution = f" Caution: {fix.caution}" if fix.caution else ""
                what = f"{fix.what} {fix.evidence}{caution} (canitorch show {case.id})"
                yield Fix(what, fix.command, works_on=fix.works_on)


def told_successors(census: NameCensus, name: str) -> Iterator[Fix]:
    chain = [name]
    while len(chain) <= MAX_STEPS and (following := _pointed_to(census, chain)):
        chain.append(following)
        working = census.working(following)
        path = ", and from there to ".join(chain[1:])
        what = f"torch's own message points to {path}. Compare their arguments."
        yield Fix(what, works_on=working)


def _pointed_to(census: NameCensus, chain: list[str]) -> str | None:
    messages = [each.value.message for each in reversed(census.spans(chain[-1]))]
    named = (found for each in messages for found in POINTS_TO.findall(each))
    is_real = (each for each in named if any(span.value.works for span in census.spans(each)))
    return next((each for each in is_real if each not in chain), None)
