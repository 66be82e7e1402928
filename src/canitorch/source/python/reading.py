"""Joins the files' summaries into the checked code's uses of torch."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from canitorch.source.files import Skipped, SourceFile
from canitorch.source.matching import PatternMatch, Rule
from canitorch.source.python.conditions import SettledGate, settled_gates
from canitorch.source.python.expressions import ANY_NAME
from canitorch.source.python.modules import Modules
from canitorch.source.python.outline import Key, Place, Reach
from canitorch.source.python.reach import ReachGraph
from canitorch.source.python.summary import Foreign, Line, Summary, Use

SET_DEFAULT_DTYPE = ("torch.set_default_dtype", "torch.set_default_tensor_type")
HIDES_TORCH = "`import torch` finds this file, so the code beside it says nothing about PyTorch"


class CodeLine(NamedTuple):
    place: Place
    runner: Key
    gate: SettledGate
    limit: Reach  # lower for a guess, and for a name that the code itself supplies
    columns: tuple[int, int]


class Reading:
    def __init__(
        self, summaries: Mapping[SourceFile, Summary], modules: Modules, unjudged: Collection[str]
    ) -> None:
        """The guards, calls and values of the `unjudged` files still count."""
        self._read = {source: each for source, each in summaries.items() if each.lines is not None}
        self._judged = {s: each for s, each in self._read.items() if s.shown not in unjudged}
        self._gates = settled_gates(self._read)
        self.graph = ReachGraph(self._read, self._gates, modules)
        self.files, self.lines = len(self._read), sum(e.lines or 0 for e in self._read.values())
        hiding = filter(None, {modules.local_torch(each.path.parent) for each in self._read})
        self.skipped = [each for summary in summaries.values() for each in summary.skipped]
        self.skipped += (Skipped(str(path), HIDES_TORCH) for path in sorted(hiding))

    def uses(self) -> dict[Use, list[CodeLine]]:
        patched = {name for each in self._read.values() for name in each.patched}
        supplied = {name for each in self._read.values() for name in each.set_attributes}
        found: defaultdict[Use, list[CodeLine]] = defaultdict(list)
        for source, summary in self._judged.items():
            for use, lines in summary.uses:
                if not (use.owner and use.name.rpartition(".")[2] in supplied):
                    limit = _limit_of(use.name, patched) if patched else Reach.CERTAIN
                    found[use] += [self._line(source, each, limit) for each in lines]
        return dict(sorted(found.items(), key=lambda each: bool(each[0].owner)))

    def matches(self, rules: Sequence[Rule]) -> Iterator[tuple[PatternMatch, CodeLine]]:
        """At one place, only the first of a case's patterns that fits."""
        names = (use.name for each in self._read.values() for use, _ in each.uses)
        sets_dtype = any(each in SET_DEFAULT_DTYPE for each in names)
        surely_there = {
            code
            for summary in self._read.values()
            for code, is_guessed, on_dtype in summary.beside
            if not (is_guessed or (on_dtype and sets_dtype))
        }
        for source, summary in self._judged.items():
            there = surely_there | {each[0] for each in summary.beside}  # a guess counts only here
            seen = set()
            for fit in summary.fits:
                rule, found = rules[fit.rule], fit.found
                pattern, key = rule.pattern, (fit.line.cell, found.span, rule.case)
                if key in seen or (pattern.beside and there.isdisjoint(pattern.beside)):
                    continue
                seen.add(key)
                if fit.rests_on_default_dtype and sets_dtype:
                    found = found._replace(is_guessed=True)
                sure = not (found.is_guessed or pattern.beside or pattern.guess)
                line = self._line(source, fit.line, Reach.CERTAIN if sure else Reach.MAYBE)
                only = fit.forms[0] if len(fit.forms) == 1 else None
                yield PatternMatch(rule, sure, fit.code, only, found, fit.forms), line

    def foreign(self) -> Iterator[tuple[Foreign, Place]]:
        for source, summary in self._judged.items():
            yield from ((e, Place(source.shown, e.cell, e.line)) for e in summary.foreign)

    def _line(self, source: SourceFile, line: Line, limit: Reach) -> CodeLine:
        place = Place(source.shown, line.cell, line.number)
        limit = min(limit, Reach.MAYBE) if line.is_guessed else limit
        return CodeLine(
            place, line.runner, self._gates[source.shown][line.gate], limit, line.columns
        )


def _limit_of(name: str, patched: set[str]) -> Reach:
    limit = Reach.CERTAIN
    while name:
        if name in patched:
            return Reach.GUARDED
        name = name.rpartition(".")[0]
        if f"{name}.{ANY_NAME}" in patched:  # setattr with a name that is computed
            limit = Reach.MAYBE
    return limit
