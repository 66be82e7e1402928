"""Prints the answer of `check` on checkpoints."""

from collections.abc import Sequence
from functools import partial
from textwrap import shorten

from canitorch.check.checkpoint.answer import NO_PROOF, CheckpointAnswer
from canitorch.check.checkpoint.comparing import CheckedFile, Obstacle
from canitorch.checkpoints.formats import OF_TORCH_SAVE, OTHER_LOADERS
from canitorch.cli.output import say
from canitorch.matrix.ranges import describe, specifier

SHOWN_NAMES = 6
SHOWN_OBSTACLES = 8
MAX_MESSAGE = 140
EFFECTS = {"rules-out": "cannot load", "at-risk": "at risk", "needs-trust": "refused by default"}
TRUST = (
    "If you trust its source, pass weights_only=False: that lets the file run any code on your "
    "machine."
)


def print_checkpoints(answer: CheckpointAnswer, everything: bool) -> None:
    ranges = partial(describe, known=answer.known)
    is_measured = any(file.is_measured or file.obstacles for file in answer.files)
    if answer.targets and is_measured:
        _print_targets(answer, answer.targets)
    elif is_measured:
        _print_range(answer)
    for at, file in enumerate(answer.files):
        say(("\n" if at or is_measured else "") + f"{file.path}: {file.contents.layout}", "bold")
        _print_file(file, answer, everything)
    if unmeasured := [torch for torch in answer.known if torch not in answer.measured]:
        say(f"\nNot measured: {ranges(unmeasured)}.", "dim")
    say(NO_PROOF, "dim")


def _print_range(answer: CheckpointAnswer) -> None:
    ranges = partial(describe, known=answer.known)
    if not answer.possible:
        say("No measured release can load this.", "bold red")
        return
    pip = specifier(answer.possible, answer.known)
    say(f"Not ruled out: {ranges(answer.possible)}  (torch{pip})", "bold green")
    if risky := [each for each in answer.releases_with("at-risk") if each in answer.possible]:
        say(f"Of these, at risk: {ranges(risky)}", "yellow")
    if trusting := [e for e in answer.releases_with("needs-trust") if e in answer.possible]:
        say(f"Only with weights_only=False: {ranges(trusting)}", "yellow")


def _print_targets(answer: CheckpointAnswer, targets: Sequence[str]) -> None:
    ranges = partial(describe, known=answer.known)
    if answer.blocked_targets:
        say(f"Something stands in the way on {ranges(answer.blocked_targets)}.", "bold red")
    if clear := [torch for torch in targets if torch in answer.clear]:
        say(f"Nothing was found in the way on {ranges(clear)}.", "bold green")


def _print_file(file: CheckedFile, answer: CheckpointAnswer, everything: bool) -> None:
    ranges = partial(describe, known=answer.known)
    most = None if everything else SHOWN_NAMES
    if loader := OTHER_LOADERS.get(file.contents.format):
        say(f"  It is for {loader}, and not for torch.load.")
    if not file.is_measured:
        say("  No file of this format was measured, so the format itself rules nothing out.")
    if file.saved_like:
        say(f"  It is like the files that {ranges(file.saved_like)} write.")
    if names := sorted(file.contents.pickled.names, key=lambda n: (n not in file.unlisted, n)):
        say(f"  Needs: {_listed(names, most)}")
    if file.foreign:
        say(f"  From outside torch, to be importable: {_listed(file.foreign, most)}")
    if file.contents.format in OF_TORCH_SAVE and file.admitted_on:
        say(f"  weights_only admits it on {ranges(file.admitted_on)}.")
    wanted = set(answer.targets or answer.measured)
    shown = [each for each in file.obstacles if wanted.intersection(each.releases)]
    if not everything:
        shown = [each for each in shown if not any(_covers(other, each) for other in shown)]
    for each in shown[: None if everything else SHOWN_OBSTACLES]:
        say(f"  {EFFECTS[each.effect]} on {ranges(each.releases)}: {each.cause}")
        if each.message:
            say(f"      {shorten(each.message, MAX_MESSAGE)}", "dim")
    if len(shown) > SHOWN_OBSTACLES and not everything:
        say(f"  And {len(shown) - SHOWN_OBSTACLES} more: add --all.")
    if any(each.effect == "needs-trust" for each in shown):
        say(f"  {TRUST}")


def _covers(wider: Obstacle, other: Obstacle) -> bool:
    return wider.effect == "rules-out" and set(wider.releases) > set(other.releases)


def _listed(names: Sequence[str], most: int | None) -> str:
    shown = names[:most]
    more = f" and {len(names) - len(shown)} more (--all)" if shown != names else ""
    return ", ".join(shown) + more
