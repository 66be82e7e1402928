"""The changed values: each finding, those of each name, and those between any two releases."""

from collections.abc import Iterator, Sequence
from itertools import product

from canitorch.answers.census import Census
from canitorch.answers.values import ChangedValue, searched_as
from canitorch.core.grouping import Numbered, grouped
from canitorch.core.published import Json
from canitorch.core.releases import fold
from canitorch.render.json import fields_of
from canitorch.site.census.parts import FOR_PAGES, Parts
from canitorch.subjects.values.families import family_of
from canitorch.subjects.values.findings import (
    MASKS,
    TITLES,
    ValueFinding,
    all_findings,
    findings_of,
)
from canitorch.subjects.values.ranking import remoteness
from canitorch.subjects.values.reading import CallChange, CallHistory, ValueCensus
from canitorch.subjects.values.streams import streams

RAISES, NOT_RUN = -1, -2
NO_RESULT = "-"


class _Examples:
    """Without their scripts, which a page loads only when one is asked for."""

    def __init__(self) -> None:
        self.scripts = Numbered[str]()

    def of(self, finding: ValueFinding) -> Json:
        shown = fields_of(ChangedValue.of(finding))
        return shown | {"script": self.scripts.number(shown["script"])}

    def in_any_pair(self, finding: ValueFinding) -> Json:
        fixed = ("id", "release", "before", "after", "names", "calls")
        return {key: value for key, value in self.of(finding).items() if key not in fixed}


def value_parts(census: Census) -> Parts:
    values, examples = census.values, _Examples()
    findings = all_findings(values)
    shown = list(map(examples.of, findings))
    yield "values", {"releases": values.releases, "findings": shown}
    yield (
        "value-pairs",
        {"releases": values.releases, "findings": list(_pairs(values, findings, examples))},
    )
    yield "value-names", _by_name(census, findings, examples)
    yield "value-scripts", {"scripts": examples.scripts.values}
    yield (
        FOR_PAGES,
        {
            "value_releases": values.releases,
            "value_news": grouped((each["release"], each) for each in shown),
            "value_titles": sorted(
                {searched_as(e.cause.subject) for e in findings if e.cause.subject}
            ),
            "calls": values.count(),
            "cpus": sorted(set(values.cpus.values())),
            "streams": list(_streams(values)) if values.releases else [],
        },
    )


def _by_name(census: Census, findings: Sequence[ValueFinding], examples: _Examples) -> Json:
    steps = (change for finding in findings for change in finding.changes)
    changes = grouped((family_of(each.call.name), each) for each in steps)
    about = {
        family: list(map(examples.of, findings_of(changes.get(family, ()), {family}, findings)))
        for family in sorted({*changes, *TITLES})
    }
    stored = (name for package in census.names.packages for name in census.names.names(package))
    last_parts = {
        (name.startswith("torchvision"), name.rpartition(".")[2]): name for name in stored
    }
    families = {
        "vision " * is_vision + last: family_of(name)
        for (is_vision, last), name in last_parts.items()
        if about.get(family_of(name))
    }
    return {"families": families, "findings": about}


def _pairs(
    values: ValueCensus, findings: Sequence[ValueFinding], examples: _Examples
) -> Iterator[Json]:
    """A finding's calls by their course, each course with its example for any pair of results.

    The page takes the first example by `rank`, as `findings_between` would.
    """
    for finding in findings:
        by_course = grouped((_course(values, each), each.history) for each in finding.changes)
        start = values.releases.index(finding.release)
        courses = [
            (letters, until, dict(_ends(finding, values.releases, letters, start, until, alike)))
            for (letters, until), alike in by_course.items()
        ]
        best = (end.example for *_, ends in courses for end in ends.values())
        ranks = {each: at for at, each in enumerate(sorted(best, key=finding.preference))}
        yield {
            "id": finding.id,
            "release": finding.release,
            "names": finding.names,
            "courses": [
                {
                    "letters": letters,
                    "until": until,
                    "ends": {
                        pair: examples.in_any_pair(end)
                        | {"calls": len(end.changes), "rank": ranks[end.example]}
                        | {"remoteness": "".join(str(int(e)) for e in remoteness(end.example))}
                        for pair, end in ends.items()
                    },
                }
                for letters, until, ends in courses
            ],
        }


def _course(values: ValueCensus, change: CallChange) -> tuple[str, int]:
    """A letter for each release, by all that an example depends on; and where it next changes."""
    history, releases = change.history, values.releases
    is_masked, sides = family_of(history.call.name) in MASKS, Numbered[object]()
    letters = [
        chr(ord("a") + sides.number((id(result), history.cpus[t], is_masked and t[0])))
        if (result := history.results.get(t))
        else NO_RESULT
        for t in releases
    ]
    turns = (releases.index(each.after) for each in history.changes(releases))
    until = next((at for at in turns if at > releases.index(change.after)), len(releases))
    return "".join(letters), until


def _ends(
    finding: ValueFinding,
    releases: Sequence[str],
    letters: str,
    start: int,
    until: int,
    histories: Sequence[CallHistory],
) -> Iterator[tuple[str, ValueFinding]]:
    for older, newer in product(
        *(sorted(set(e) - {NO_RESULT}) for e in (letters[:start], letters[start:until]))
    ):
        for pair in (older + newer, newer + older):
            before, after = (releases[letters.index(each)] for each in pair)
            if changes := list(filter(None, (each.between(before, after) for each in histories))):
                yield pair, ValueFinding(finding.cause, finding.release, changes)


def _streams(values: ValueCensus) -> Iterator[Json]:
    """Each with runs of releases, numbered by the group that they belong to."""
    known, releases = values.known, values.releases
    spanned = known[known.index(releases[0]) : known.index(releases[-1]) + 1]
    for each in streams(values):
        group_of = {torch: at for at, group in enumerate(each.groups) for torch in group}
        row = dict.fromkeys(spanned, NOT_RUN) | dict.fromkeys(releases, RAISES) | group_of
        runs = [(run.value, len(run.releases), run.label) for run in fold(spanned, row.__getitem__)]
        yield {"label": each.label, "call": each.call, "runs": runs}
