"""The answer of `shrink`."""

import os
from dataclasses import dataclass

from canitorch.answers.trial.script import TrialAnswer
from canitorch.answers.trial.wording import caveats, title_of
from canitorch.core.errors import ExitCode
from canitorch.core.published import internal, published
from canitorch.core.text import counted
from canitorch.render.blocks import GAP, Blocks, Code, Line, quoted
from canitorch.trial.shrinking.model import Shrunk, Stopped, lines_in

UNCONFIRMED = "It held in warm cells only. These endings are those of an earlier script."
STOPPED = {
    None: "",
    "time": " The time was up, so it may shrink further: see --time-limit.",
    "interrupt": " It was interrupted, so it may shrink further.",
}


@dataclass(frozen=True, kw_only=True)
class ShrinkAnswer(TrialAnswer):
    found: Shrunk = internal()
    command: str | None = internal(None)  # for a bug report: it runs the script as repro.py

    @published
    def summary(self) -> str:
        on = self.findings.known.of(each.torch for each in self.findings.behaviours)
        fault = "".join(map(title_of, self.findings.changes)) or f"Failure on {on}"
        before, after = lines_in(self.found.original.code), lines_in(self.script)
        call = f", in {self.call}" if self.call else ""
        gain = f", from {before:,}" if before > after else ""
        return f"{fault}{call}: {counted(after, 'line')}{gain}.{STOPPED[self.stopped]}"

    @published
    def script(self) -> str:
        """The result."""
        return self.found.code

    @published
    def call(self) -> str | None:
        """The call at fault."""
        return self.found.call

    @published
    def needs(self) -> list[str]:
        """The user's files that it still reads."""
        return [os.path.relpath(each, self.found.original.folder) for each in self.found.needs]

    @published
    def is_confirmed(self) -> bool:
        """After Ctrl-C it may not be. `groups` then describes an earlier script."""
        return self.found.is_confirmed

    @published
    def tries(self) -> int:
        return self.found.tries

    @published
    def stopped(self) -> Stopped | None:
        """Why it ended early: time or interrupt."""
        return self.found.stopped

    @property
    def exit_code(self) -> ExitCode:
        return ExitCode.INTERRUPTED if self.stopped == "interrupt" else ExitCode.DONE

    def view(self) -> Blocks:
        yield from (*self.headline(), Code(self.script), *self.evidence())

    def evidence(self) -> Blocks:
        yield GAP
        if not self.is_confirmed:
            yield Line(UNCONFIRMED, style="caution")
        yield from (*self.endings(), *map(Line, caveats(self.findings)))
        if self.needs:
            yield Line("It still reads ", quoted(", ".join(self.needs[:5])), ".")
        for each in self.found.others:
            releases = f"{each.before.torch},{each.after.torch}"
            yield Line(f"{title_of(each)} too: for that, give --torch {releases}.")
        if self.command:
            yield Line("To repeat it, save the script as ", quoted("repro.py"), " and run:")
            yield Code(self.command, language="sh")
