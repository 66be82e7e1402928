"""The answer of `revive`."""

import os
import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from canitorch.answers.fixes.installing import UserSetup
from canitorch.core.errors import ExitCode
from canitorch.core.grouping import grouped
from canitorch.core.published import internal, published
from canitorch.core.text import counted
from canitorch.render.blocks import GAP, Blocks, Code, Heading, Line, Prose, quoted
from canitorch.trial.revival.model import Attempt, Failure, Need, Revival, Status, Step

LEADS: dict[Status, tuple[str, str, ExitCode]] = {
    "runs": ("It runs with {}.", "good", ExitCode.DONE),
    "started": (
        "It starts with {}, and was still at work at the time limit.",
        "good",
        ExitCode.DONE,
    ),
    "ready": (
        "The environment is ready, as far as could be seen: {}.",
        "caution",
        ExitCode.COULD_NOT_RUN,
    ),
    "partly": ("Part of it runs with {}.", "caution", ExitCode.FINDING),
    "fails": ("It does not run. The furthest that it got was with {}.", "bad", ExitCode.FINDING),
    "not-run": ("{}", "bad", ExitCode.COULD_NOT_RUN),
}
SHOWN_FAILURES = 6


@dataclass(frozen=True)
class Tally:
    passed: int
    failed: int
    unfinished: int  # still at work at their time limit
    not_reached: int


@dataclass(frozen=True)
class ReviveAnswer:
    found: Revival = internal()
    given: Path = internal()  # as it was typed
    venv: str | None = None  # what was written, as `out` is
    out: str | None = None
    gpu: str | None = None  # if the user's GPU cannot run this torch

    @published
    def status(self) -> Status:
        return self.found.status

    @published
    def summary(self) -> str:
        chosen = f"torch {self.torch} on Python {self.python}"
        return LEADS[self.status][0].format(self.found.refusal or chosen)

    @published
    def torch(self) -> str | None:
        return self.found.setup.torch if self.found.setup else None

    @published
    def python(self) -> str | None:
        return self.found.setup.python if self.found.setup else None

    @published
    def as_of(self) -> str | None:
        """The day of its packages."""
        return str(self.found.setup.day) if self.found.setup else None

    @published
    def packages(self) -> Mapping[str, str]:
        return dict(sorted(self.found.packages.items()))

    @published
    def proof(self) -> str | None:
        """What ran: command, tests or imports."""
        kinds = {each.kind for each in self.found.steps}
        return next((e for e in ("command", "tests") if e in kinds), "imports" if kinds else None)

    @published
    def command(self) -> str | None:
        """As it ran, from the repository's root."""
        return _as_typed(self.found.steps[0]) if self.proof == "command" else None

    @published
    def steps(self) -> Tally:
        results = self.found.results.values()
        return Tally(
            passed=sum(each.passed for each in results),
            failed=len(self.failures),
            unfinished=sum(each.is_unfinished for each in results),
            not_reached=len(self.found.steps) - len(results),
        )

    @published
    def failures(self) -> Sequence[Failure]:
        return sorted(self.found.failures, key=lambda each: each.is_excused)

    @published
    def evidence(self) -> Sequence[str]:
        """What the choice rests on."""
        return self.found.evidence

    @published
    def remarks(self) -> Sequence[str]:
        return self.found.remarks

    @published
    def tried(self) -> Sequence[Attempt]:
        return self.found.tried

    @property
    def exit_code(self) -> ExitCode:
        return LEADS[self.status][2]

    def view(self) -> Blocks:
        yield Prose(self.summary, style=f"strong {LEADS[self.status][1]}")
        if self.found.setup:
            yield from self._proof()
            yield from self._failures()
            yield from (
                GAP,
                Prose(f"Packages, as of {self.as_of}: {', '.join(self._asked_for())}."),
            )
        yield from (
            Prose(each, style="caution") for each in filter(None, [*self.remarks, self.gpu])
        )
        if self.evidence:
            yield Prose(" ".join(self.evidence), style="faint")
        if self.found.setup:
            yield from self._keeping()

    def _proof(self) -> Blocks:
        steps = self.steps
        if self.command:
            yield Line("Its command: ", quoted(self.command))
            return
        total = steps.passed + steps.failed
        if self.proof == "tests":
            told = f"Proof: {steps.passed:,} of {counted(total, 'test')} pass."
        else:
            told = (
                f"Proof: {steps.passed:,} of {counted(total, 'file')} import or answer --help. "
                "That trains no model: for more, give a command after --."
            )
        if steps.unfinished:
            told += f" At the time limit, {counted(steps.unfinished, 'file')} had not ended."
        if steps.not_reached:
            told += f" No time was left for {counted(steps.not_reached, 'file')}."
        yield Prose(told)

    def _failures(self) -> Blocks:
        alike = grouped((each.explanation or each.error, each) for each in self.failures)
        for first, *others in list(alike.values())[:SHOWN_FAILURES]:
            who = (
                "It"
                if self.command
                else first.name + (f" and {len(others)} more" if others else "")
            )
            verb = ("need" if others else "needs") if first.need else "fail" if others else "fails"
            yield from (GAP, Prose(f"{who} {verb} {first.explanation or ''}".strip() + "."))
            yield Line(
                quoted(": ".join(filter(None, [first.place, first.error])), "faint"), indent=2
            )
            if first.need is Need.GPU:
                yield Prose("On a machine that has one, add --device cuda.", 2)
        if len(alike) > SHOWN_FAILURES:
            yield Line(f"And {counted(len(alike) - SHOWN_FAILURES, 'other cause')}: see --json.")

    def _asked_for(self) -> Iterator[str]:
        assert self.found.setup
        names = (canonicalize_name(Requirement(e).name) for e in self.found.setup.requirements)
        return (f"{each} {self.packages[each]}" for each in names if each in self.packages)

    def _keeping(self) -> Blocks:
        if self.venv:
            yield Heading("To work in the environment")
            yield Code(f". {shlex.quote(self.venv + '/bin/activate')}", 2, language="sh")
        if self.out:
            yield Heading(f"With Python {self.python}, or with Docker")
            mount = shlex.quote(f"{os.path.abspath(self.given)}:/repository")
            lines = [f"pip install -r {shlex.quote(self.out + '/requirements.txt')}"]
            lines += [f"docker build -t revived {shlex.quote(self.out)}"]
            yield Code(
                "\n".join([*lines, f"docker run --rm -it -v {mount} revived"]), 2, language="sh"
            )
        if not (self.venv or self.out):
            yield Line("To keep it, add --venv DIR or --out DIR.")


def attempt_line(number: int, attempt: Attempt) -> str:
    chosen = f"torch {attempt.torch}, Python {attempt.python}, packages of {attempt.as_of}"
    return f"[{number}] {attempt.change or chosen} ({attempt.seconds:g} s): {attempt.outcome}"


def about_gpu(setup: UserSetup, torch: str, given: Path) -> str | None:
    """None if some build of that release runs on the user's GPU."""
    fitting = [each.torch for each in setup.stacks if setup.builds(each)]
    own = setup.stack_of(torch)
    if not setup.card or (own and any(each.place == "default" for each in setup.builds(own))):
        return None
    if own and (builds := setup.builds(own)):
        command = setup.command_for(builds[0])
        return (
            f"This wheel cannot run on {setup.card.name}. Another build is reported to: {command}"
        )
    later = [each for each in fitting if Version(each) > Version(torch)] or fitting[-1:]
    if not later:
        return f"No known build of torch runs on {setup.card.name}."
    port = shlex.join(
        ["canitorch", "check", str(given), "--from", torch, "--to", later[0], "--fix"]
    )
    which = "oldest" if Version(later[0]) > Version(torch) else "newest"
    return (
        f"torch {torch} cannot run on {setup.card.name}. The {which} that can is {later[0]}. "
        f"To port the code: {port}"
    )


def _as_typed(step: Step) -> str:
    words = step.command[1:] if step.command[0] == "env" else step.command
    command = shlex.join(words) if step.folder != "." else step.name
    paths = ":".join(os.path.relpath(each, step.folder) for each in step.paths)
    moving = f"cd {shlex.quote(step.folder)} && " if step.folder != "." else ""
    return moving + (f"PYTHONPATH={shlex.quote(paths)} " if paths else "") + command
