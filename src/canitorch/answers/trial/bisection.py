"""The answer of `bisect` on a script."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from canitorch.answers.trial.script import TrialAnswer, file_lines
from canitorch.answers.trial.wording import (
    caveats,
    coverage,
    gap_within,
    remarks,
    search_caveat,
    shown_lines,
    summary_of,
    title_of,
)
from canitorch.core.published import internal, optional, published
from canitorch.core.text import counted
from canitorch.render.blocks import GAP, Blocks, Code, Ending, Endings, Line, quoted
from canitorch.trial.judge.behaviour import Behaviour


@dataclass(frozen=True, kw_only=True)
class BisectAnswer(TrialAnswer):
    """It has no pin: a search passes over too many releases to give one."""

    tested: Sequence[str]  # the releases that it started, in order
    exhaustive: str = internal("")  # the command that tries every release
    over: str | None = optional()  # the package whose versions stand in place of releases
    to_share: Sequence[Code] = internal(())  # for a bug report: the command and the script

    @published
    def summary(self) -> str:
        return f"{'; '.join(map(title_of, self.findings.changes)) or 'No boundary was found'}."

    def view(self) -> Blocks:
        findings = self.findings
        for change in findings.changes:
            yield Line(title_of(change), style="strong")
            yield Endings(
                self.device, list(map(_ending, (change.before, change.after), change.files))
            )
            if gap := gap_within(change, findings):
                yield Line(gap)
            yield GAP
        if len(findings.answered) < 2:
            yield Line("Fewer than two releases could run it, so there is nothing to compare.")
            yield from self._of_package() if self.over else ()
            return
        if not findings.changes:
            yield from self._without_boundary()
        yield from self._of_package() if self.over else self._of_releases()
        yield from self.to_share

    def _of_package(self) -> Blocks:
        findings, cell = self.findings, self.findings.behaviours[0].cell
        yield from map(Line, remarks(findings))
        if skipped := [each for each in findings.behaviours if not each.answered]:
            versions = findings.known.of(each.torch for each in skipped)
            yield Line(f"Could not run {versions}. For the last: {skipped[-1].told}")
        yield Line(
            f"Tested {counted(len(self.tested), 'version')} of {self.over} on torch {cell.torch}: "
            f"{', '.join(self.tested)}. A search can miss a short-lived change between those."
        )

    def _of_releases(self) -> Blocks:
        findings = self.findings
        yield from map(Line, caveats(findings))
        if findings.is_without_gpu:
            yield Line(coverage(findings))
        caveat = f"{search_caveat(findings, self.tested)} To try each release: "
        yield Line(caveat, quoted(self.exhaustive))

    def _without_boundary(self) -> Blocks:
        answered = [each for each in self.findings.behaviours if each.answered]
        if self.findings.is_flaky:
            yield from (Line(summary_of(self.findings), style="strong"), GAP, *self.endings())
            return
        ends = f"{answered[0].torch} and {answered[-1].torch}"
        told = f"Both ends, {ends}, behave alike, so there is no boundary to close in on."
        yield from (
            Line(told, style="strong"),
            Endings(self.device, [_ending(answered[0], {})]),
            GAP,
        )


def _ending(side: Behaviour, files: Mapping[str, str]) -> Ending:
    lines = shown_lines(side.told or side.stdout) + shown_lines(side.logged if side.worked else "")
    return Ending(side.label, side.torch, lines + file_lines(files), (), bool(side.without_gpu))
