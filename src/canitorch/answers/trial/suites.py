"""The answers of `try --pytest` and `bisect --pytest`."""

from collections.abc import Sequence
from dataclasses import dataclass

from canitorch.answers.trial.bisection import BisectAnswer
from canitorch.answers.trial.script import TryAnswer
from canitorch.answers.trial.wording import (
    caveats,
    gap_within,
    search_caveat,
    shown_lines,
)
from canitorch.core.published import internal, optional, published
from canitorch.core.releases import minor_of
from canitorch.core.text import counted, shortened
from canitorch.render.blocks import GAP, STATUS_WIDTH, Blocks, Line, Styled, quoted, status
from canitorch.subjects.cases.verdicts import HostOutcome, Status
from canitorch.trial.judge.suites import Minimum, SuiteTable

MOST_TESTS = 40
MAX_MESSAGE = 160


@dataclass(frozen=True)
class ResultOfTest:
    torch: str
    status: Status
    message: str | None
    without_gpu: HostOutcome | None = optional()


@dataclass(frozen=True)
class RowOfTest:
    id: str
    results: list[ResultOfTest]


@dataclass(frozen=True)
class FailedTest:
    id: str
    status: Status
    message: str | None


@dataclass(frozen=True, kw_only=True)
class SuiteAnswer(TryAnswer):
    table: SuiteTable = internal()

    @published
    def tests(self) -> list[RowOfTest]:
        return [
            RowOfTest(
                name, [ResultOfTest(t, v.status, v.message, v.without_gpu) for t, v in row.items()]
            )
            for name, row in self.table.tests.items()
        ]

    def view(self) -> Blocks:
        yield from self.headline()
        tests, troubled = self.table.tests, self.table.troubled
        for name in troubled[:MOST_TESTS]:
            yield Line(quoted(name), style="strong")
            alike = self.findings.known.grouped(
                (
                    ((each.without_gpu or each).label, shortened(each.message or "", MAX_MESSAGE)),
                    torch,
                )
                for torch, each in tests[name].items()
            )
            yield from (_row(label, str(on), told, 2) for (label, told), on in alike.items())
        if more := len(troubled[MOST_TESTS:]):
            yield Line(f"And {counted(more, 'more test')}: see --html or --json.")
        if tests:
            ending = "With no error" if self.findings.is_without_gpu else "Passing"
            passing = f"{len(tests) - len(troubled):,} of {len(tests):,}"
            yield from (Line(f"{ending} on every release that ran tests: {passing}."), GAP)
        yield from self.evidence()


@dataclass(frozen=True, kw_only=True)
class MinimumAnswer(BisectAnswer):
    found: Minimum = internal()

    @published
    def summary(self) -> str:
        return _headline(self.found)

    @published
    def remarks(self) -> list[str]:
        return _caveats(self.found)

    @published
    def minimum(self) -> str | None:
        """The oldest release on which the tests pass."""
        return self.found.passing.torch if self.found.passing else None

    @published
    def declared(self) -> str | None:
        """The project's own specifier."""
        return None if self.found.declared is None else str(self.found.declared)

    @published
    def set_by(self) -> list[FailedTest]:
        """The tests that fail just below the minimum."""
        failed = self.found.failing.tests if self.found.failing else {}
        return [FailedTest(n, failed[n].status, failed[n].message) for n in self.found.set_by]

    @published
    def excused(self) -> Sequence[str]:
        """The tests that were not counted."""
        return self.found.excused

    def view(self) -> Blocks:
        yield from self.headline()
        if failing := self.found.failing:
            yield Line(f"Set by {counted(len(self.set_by), 'test')}, failing on {failing.torch}:")
            for each in self.set_by[:MOST_TESTS]:
                yield Line(status(each.status), quoted(each.id))
                message = shown_lines(shortened(each.message or "", MAX_MESSAGE), "faint")
                yield from (Line(line, indent=STATUS_WIDTH) for line in message)
            if more := len(self.set_by[MOST_TESTS:]):
                yield Line(f"And {more} more: see --json.")
            yield GAP
        yield from (_row(e.label, e.torch, e.told) for e in self.findings.behaviours if e.tests)
        yield from (GAP, *map(Line, [*self.remarks, search_caveat(self.findings, self.tested)]))
        yield from self.to_share


def _row(label: str, releases: str, message: str, indent: int = 0) -> Line:
    told = (Styled("  "), quoted(message, "faint")) if message else ()
    return Line(status(label), Styled(releases, "strong"), *told, indent=indent)


def _headline(minimum: Minimum) -> str:
    if not minimum.passing:
        return "No test passed on any release that was tried, so there is no minimum."
    oldest, known = minimum.passing.torch, minimum.findings.known
    floor = minimum.oldest_declared if minimum.oldest_declared != known[0] else None
    declared = f"Declared {_short(floor)}" if floor else "No minimum is declared"
    if floor and oldest in known and known.index(oldest) < known.index(floor):
        return f"{declared}, and its tests pass even on {_short(oldest)}."
    if not minimum.failing:
        return f"{declared}; its tests pass on {_short(oldest)}, and no older release ran them."
    if gap_within(minimum.findings.changes[0], minimum.findings):
        return f"{declared}; its tests fail on {minimum.failing.torch} and pass on {oldest}."
    if floor == oldest:
        return f"{declared}, which is right."
    return f"{declared}{',' if floor else '; it'} needs {_short(oldest)}."


def _caveats(minimum: Minimum) -> list[str]:
    findings = minimum.findings
    sentences = [gap_within(each, findings) for each in findings.changes]
    if excused := minimum.excused:
        names = ", ".join(excused[:3]) + (", ..." if len(excused) > 3 else "")
        sentences.append(
            f"Not counted, as flaky or not passing even on the best release tried: "
            f"{counted(len(excused), 'test')} ({names})."
        )
    return [*filter(None, sentences), *caveats(findings)]


def _short(release: str) -> str:
    return minor_of(release) if release.endswith(".0") else release
