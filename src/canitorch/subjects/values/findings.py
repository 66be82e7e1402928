"""Findings: the calls that changed on one release for one cause."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from canitorch.core.grouping import grouped
from canitorch.subjects.values.families import family_of
from canitorch.subjects.values.folding import MECHANISMS, SharedCause, by_cause
from canitorch.subjects.values.ranking import remoteness
from canitorch.subjects.values.reading import CallChange, ValueCensus

TITLES = {cause.word.replace("-", "") for _, cause in MECHANISMS}  # as `family_of` writes them
MASKS = ("bernoulli", "dropout")
SHORT_NAMES = [
    ("torchvision.", ""),
    ("torch.nn.functional.", "F."),
    ("torch.Tensor.", "Tensor."),
    ("torch.nn.", "nn."),
]


@dataclass(frozen=True, eq=False)
class ValueFinding:
    cause: SharedCause
    release: str  # on which the calls changed
    changes: Sequence[CallChange]

    @cached_property
    def example(self) -> CallChange:
        """That which most people would meet, of the cause's own operator, with the least text."""
        return min(self.changes, key=self.preference)

    @property
    def id(self) -> str:
        return f"{self.cause.word}-{self.release}"

    @property
    def subject(self) -> str:
        return self.cause.subject or short_name(self.example.call.name)

    @property
    def names(self) -> list[str]:
        return sorted({each.call.name for each in self.changes})

    def preference(self, change: CallChange) -> tuple[object, ...]:
        call, (level, is_open, *rest) = change.call, remoteness(change)
        own = "dropout" if self.cause.word in MASKS else self.cause.word  # where people meet it
        is_borrowed = not self.cause.subject and family_of(call.name) != own
        size = sum(map(len, call.definitions())) + len(call.expression)
        return level, is_open, rest[0], is_borrowed, *rest[1:], size, call.key


def short_name(name: str) -> str:
    found = (short + name.removeprefix(start) for start, short in SHORT_NAMES if start in name)
    return next(found, name)


def all_findings(values: ValueCensus) -> list[ValueFinding]:
    return _folded(
        change for each in values.histories() for change in each.changes(values.releases)
    )


def findings_about(values: ValueCensus, names: Iterable[str]) -> list[ValueFinding]:
    """Of these names and their other spellings, without the operators that share a cause."""
    families = set(map(family_of, names))
    histories = values.histories(lambda name: family_of(name) in families)
    changes = [change for each in histories for change in each.changes(values.releases)]
    return findings_of(changes, families, all_findings(values) if families & TITLES else [])


def findings_of(
    changes: Iterable[CallChange], families: set[str], every: Iterable[ValueFinding]
) -> list[ValueFinding]:
    """Of these changes, and those of `every` whose cause is such a name, like zero_grad."""
    titled = [each for each in every if each.cause.word.replace("-", "") in TITLES & families]
    return _ranked([*_folded(changes), *titled])


def findings_between(values: ValueCensus, before: str, after: str) -> list[ValueFinding]:
    """What differs between these two, by the release that last changed it on the way."""
    order = [*values.releases, *(each for each in values.cpus if each not in values.releases)]
    if before not in order or after not in order:
        return []
    first, last = sorted(map(order.index, (before, after)))
    builds = [each for each in order if each in (*values.releases, before, after)]
    way = set(order[first + 1 : last + 1])
    steps: list[CallChange] = []
    ends: dict[CallChange, CallChange] = {}
    for history in values.histories():
        steps += (own := [each for each in history.changes(builds) if each.after in way])
        if own and (whole := history.between(before, after)):
            ends[own[-1]] = whole
    # Folding all the steps gives each finding the id that it has everywhere else.
    kept = ((f, [ends[each] for each in f.changes if each in ends]) for f in _folded(steps))
    return _ranked(ValueFinding(f.cause, f.release, changes) for f, changes in kept if changes)


def _folded(changes: Iterable[CallChange]) -> list[ValueFinding]:
    by_release = grouped((each.after, each) for each in changes)
    return _ranked(
        ValueFinding(cause, release, own)
        for release, alike in by_release.items()
        for cause, own in by_cause(alike).items()
    )


def _ranked(findings: Iterable[ValueFinding]) -> list[ValueFinding]:
    return sorted(findings, key=lambda f: (remoteness(f.example), -len(f.changes), f.id))
