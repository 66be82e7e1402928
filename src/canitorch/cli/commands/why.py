import sys
import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from canitorch.catalog.model import KINDS
from canitorch.cli import story
from canitorch.cli.options import AsJson, Results
from canitorch.cli.output import note, say, say_json, styled
from canitorch.common.errors import ExitCode
from canitorch.common.garbage_collector import garbage_collector_paused
from canitorch.common.grouping import grouped
from canitorch.common.project import find_knowledge
from canitorch.lookup.history import histories, host_history, host_history_in_words
from canitorch.lookup.remedy import ANALOGUE
from canitorch.matrix.model import CellKey
from canitorch.matrix.ranges import describe
from canitorch.results.status import Status
from canitorch.why.answer import Match, Why, WhyAnswer, answer_document
from canitorch.why.paste import read_paste

if TYPE_CHECKING:
    from canitorch.why.stack_errors.context import Fix


@garbage_collector_paused()
def command(
    given: Annotated[
        list[str] | None,
        Argument(
            metavar="[FILE|-|WORDS]",
            help="A traceback or log, one error line, or plain words. The default is stdin.",
        ),
    ] = None,
    torch: Annotated[
        str | None,
        Option("--torch", metavar="RELEASE", help="Your release, to pick the workaround."),
    ] = None,
    results: Results = None,
    as_json: AsJson = False,
) -> ExitCode:
    """Find the known case behind a traceback, a log or a few words."""
    if not given and sys.stdin.isatty():
        note("Paste the traceback, then press Ctrl-D (on Windows, Ctrl-Z and Enter).")
    answer = Why(find_knowledge(results)).answer(read_paste(given or []), torch)
    if as_json:
        say_json(answer_document(answer))
    else:
        print_answer(answer)
    return ExitCode.DONE if answer.is_found else ExitCode.FINDING


def print_answer(answer: WhyAnswer) -> None:
    if answer.stack:
        story.prose(answer.stack.summary, style="bold")
        _print_fixes(answer.stack.fixes)
    if answer.matches:
        _print_match(answer, answer.matches[0])
    if answer.explanation:
        _print_explanation(answer)
    if not answer.is_found:
        say("No known case matches this.", "bold")
        say(answer.next_step)
    if answer.near and not answer.is_found:
        story.heading("Near: these hold only some of your words (canitorch show CASE)")
        for case_id, title in answer.near.items():
            say(f"  {case_id}: {title}")
    if answer.warnings:
        story.heading("Known warnings in the text, apart from its error (canitorch show CASE)")
    for case in answer.warnings:
        say(f"  {case.id}: {case.title}")


def _print_match(answer: WhyAnswer, match: Match) -> None:
    case, kind = match.case, KINDS.get(match.remedy.repro.change)
    if match.doubt:
        story.prose(match.doubt, style="yellow")
    say(styled(case.title, "bold") + styled(f" ({kind})" if kind else ""))
    story.prose(case.cause.partition("\n\n")[0])
    say()
    _print_releases(answer, match)
    say()
    story.print_remedy(match.remedy)
    others = ", ".join(each.case.id for each in answer.matches[1:])
    say(f"More: canitorch show {case.id}" + (f" (also fits: {others})" if others else ""), "dim")


def _print_releases(answer: WhyAnswer, match: Match) -> None:
    table, case, repro = answer.table, match.case, match.remedy.repro
    told = repro.summary or repro.name
    if match.is_weak:
        told = f"The case's own code, not yours: {told}"
    story.prose(f"{told} Measured {ANALOGUE}." if repro.is_analogue else told)
    measured = histories(table, case, repro)
    for history in measured:
        for era in history.eras():
            gives = f"  gives {era.gives}" if era.gives else ""
            rest = describe(era.releases, table.known) + gives
            say(story.status_line(2, era.label, history.device, rest))
    hosted = host_history(table, case, repro)
    is_for_cuda = not measured or any(
        each.without_gpu and not each.measured for each in match.wordings
    )
    in_words = host_history_in_words(table, hosted)
    differs_from_cpu = measured and hosted.get("raises") not in (None, measured[0].failing)
    if in_words and (is_for_cuda or differs_from_cpu):
        story.prose(f"cuda, host code run without a GPU: {in_words}", 2, "italic")
    elif not measured:
        device = repro.device or "cpu"
        say(story.status_line(2, Status.NOT_RUN, device, table.default_reason(device)))
    seen = {CellKey(torch, each.device) for each in measured for torch in each.verdicts}
    told_of = [*hosted.get("raises", ()), *hosted.get("no-error", ())]
    claims = grouped(
        ((claim.status, claim.device), torch)
        for claim in case.claims_about(repro)
        for torch in claim.torch
        if (torch, claim.device) not in seen and not (claim.device == "cuda" and torch in told_of)
    )
    for (status, device), releases in claims.items():
        say(story.reported_line(2, status, device, dict.fromkeys(releases)))
    if answer.release:
        verdicts = {h.device: h.verdicts.get(answer.release) for h in measured}
        on_own = [f"{each.label} on {device}" for device, each in verdicts.items() if each]
        on_own += [
            f"{o.replace('-', ' ')} without a GPU"
            for o, on in hosted.items()
            if answer.release in on
        ]
        works = not is_for_cuda and {each.status for each in verdicts.values() if each} == {
            Status.OK
        }
        yours = f"Your {answer.release}" + (", as the text says" if answer.stated else "")
        differs = " That does not explain your error: the cause may differ." if works else ""
        story.prose(f"{yours}: {', '.join(on_own) or 'not measured'}.{differs}", 2)
    elif answer.stated:
        named = " and ".join(answer.stated[:5])
        story.prose(f"The text names torch {named}, not one known release: give --torch.", 2)


def _print_explanation(answer: WhyAnswer) -> None:
    explanation = answer.explanation
    assert explanation
    if answer.matches:
        story.heading("The census of torch's API says")
        story.prose(explanation.summary, 2)
    else:
        story.prose(explanation.summary, style="bold")
    is_plain = explanation.fails and explanation.kind != "attribute" and not explanation.without_gpu
    if answer.release in explanation.works and is_plain:
        story.prose(f"It works on {answer.release}, so see which torch your code imports.", 2)
    if explanation.also:
        story.prose(f"The message also fits {', '.join(explanation.also)}.", 2)
    device = " --device cuda" if explanation.device == "cuda" else ""
    if explanation.kind != "attribute":
        say(f"  Its whole history: canitorch api {explanation.name}{device}")
    _print_fixes(explanation.fixes)


def _print_fixes(fixes: Sequence["Fix"]) -> None:
    if fixes:
        say()
    for fix in fixes:
        story.prose(fix.what)
        if fix.command:
            say(textwrap.indent(fix.command, "  "))
