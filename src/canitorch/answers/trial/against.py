"""The answer of `try --against`: whether today's code computes what the earlier code did."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from canitorch.answers.trial.explanations import Cause, Explanation
from canitorch.answers.trial.script import TrialAnswer
from canitorch.answers.trial.wording import caveats
from canitorch.core.published import internal, published
from canitorch.render.blocks import Blocks, Line, Prose

STREAM = "random stream"


@dataclass(frozen=True, kw_only=True)
class AgainstAnswer(TrialAnswer):
    against: str
    traces: Sequence[Explanation]
    shows_causes: bool = internal()
    same_draws: bool = False

    @published
    def explanations(self) -> list[Cause]:
        return [cause for each in self.traces for cause in each.causes]

    @published
    def only_streams_differ(self) -> bool:
        """Whether seeded draws are the only cause of a difference."""
        kinds = {each.kind for each in self.explanations}
        return kinds == {STREAM} and all(each.complete for each in self.traces)

    @published
    def is_same(self) -> bool:
        """Whether today's code gives what the earlier code gave."""
        agree = not self.findings.changes or (self.same_draws and self.only_streams_differ)
        return agree and all(each.worked for each in self.findings.behaviours)

    @published
    def summary(self) -> str:
        old, new = self.findings.behaviours
        earlier, today = f"{self.against} on {old.torch}", f"today's code on {new.torch}"
        for side, name in ((old, earlier), (new, today)):
            if not side.worked:
                return f"Not compared: {name} {'fails' if side.ran else 'could not run'}."
        if not self.is_same:
            return f"Different: {today} does not give what {earlier} gives."
        if not (old.stdout or old.logged or old.files):
            return f"Both {earlier} and {today} run. They print and write nothing to compare."
        given = "With the same draws, the same" if self.findings.changes else "The same"
        return f"{given}: {today} gives what {earlier} gives."

    def view(self) -> Blocks:
        yield from (*self.headline(), *self.endings(), *map(Line, caveats(self.findings)))
        has_streams = any(each.kind == STREAM for each in self.explanations)
        if self.only_streams_differ:
            yield Prose(
                "The only cause is that these releases draw other numbers after the same seed. "
                "Given the earlier draws, and its rounding, today's code gives the same.",
                style="strong",
            )
        for trace in self.traces if self.shows_causes else ():
            rest = [each for each in trace.causes if not (self.same_draws and each.kind == STREAM)]
            yield from (
                replace(trace, causes=rest).view() if rest or not self.only_streams_differ else ()
            )
        if has_streams and not self.same_draws:
            yield Line("To feed both sides the same draws, and compare the rest, add --same-draws.")
        elif (
            any(each.kind == "changed value" for each in self.findings.changes)
            and not self.shows_causes
        ):
            yield Line("To find the lines that cause the change, add --explain.")
