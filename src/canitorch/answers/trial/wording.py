"""Findings in words."""

import re
from collections.abc import Sequence

from canitorch.core.grouping import grouped
from canitorch.core.releases import ReleaseSet
from canitorch.core.text import counted, shortened
from canitorch.render.blocks import Styled, quoted
from canitorch.subjects.cases.verdicts import WITHOUT_GPU_MEANS, Status
from canitorch.trial.judge.behaviour import Behaviour, named_extras
from canitorch.trial.judge.findings import Boundary, Findings
from canitorch.trial.judge.judge import REPEATS_AGAINST_CHANCE
from canitorch.trial.judge.varying_output import VARIES
from canitorch.trial.judge.written_files import not_compared

MAX_LINE = 500
MAX_PIN = 60
MOST_LINES = 20
MOST_NAMED = 5
SEED = "Seed them, or use literal inputs."


def shown_lines(text: str, style: str = "") -> list[Styled]:
    lines = text.split("\n") if text else []
    if len(lines) > MOST_LINES:
        half = MOST_LINES // 2
        lines[half:-half] = [f"[{counted(len(lines) - 2 * half, 'line')} more: see --json]"]
    return [quoted(shortened(e, MAX_LINE), style) for e in lines]


def summary_of(findings: Findings) -> str:
    ran, known = [each for each in findings.behaviours if each.ran], findings.known
    if findings.is_without_gpu:
        return _summary_without_gpu(findings)
    if not ran:
        tests = (test for each in findings.behaviours for test in each.tests.values())
        some = any(each.status is Status.OK for each in tests)
        return f"{'Only some tests' if some else 'Nothing'} ran, so there is no verdict."
    if flaky := [each.torch for each in ran if each.status is Status.FLAKY]:
        return f"No verdict: on {known.of(flaky)} it fails in some runs and not in others."
    gaps = sum(not e.ran and not e.cell.needs_pytorch_index for e in findings.behaviours)
    among = f"{len(ran)} that ran" if gaps else f"{len(ran)} tried"
    everywhere = f"all {among}" if len(ran) > 1 else f"{ran[0].torch}, the only one{among[1:]}"
    everywhere = everywhere.replace("all 2 ", "both releases ")
    working = [each.torch for each in ran if each.worked]
    failing = [each.torch for each in ran if not each.worked and each.status is not Status.ABSENT]
    values = [each.after.torch for each in findings.changes if each.kind == "changed value"]
    outputs = sum(group.first.worked for group in findings.groups) if not ran[0].tests else 1
    verb = "Runs" if outputs > 1 else "Works"
    if not working and not failing:
        text = f"Every test was skipped on {everywhere}."
    elif not working and len(failing) == len(ran):
        text = f"Fails on {everywhere}."
    elif len(working) == len(ran):
        text = f"{verb} on {everywhere}."
    else:
        fails = f", and fails on {known.of(failing)}" if failing else ""
        text = f"{verb} on {len(working)} of {among}{fails}."
    if outputs > 1:
        is_all = len(values) >= outputs - 1
        text += f" Its output changes at {', '.join(values)}." if is_all else " Its output differs."
    return f"{text} {gaps} could not run." if gaps else text


def _summary_without_gpu(findings: Findings) -> str:
    on = findings.known.grouped((each.label, each.torch) for each in findings.behaviours)
    words = {"raises": "raises on", "no error": "meets no error on"}
    told = [f"{verb} {on[label]}" for label, verb in words.items() if label in on]
    if not told:
        return "Without a GPU, nothing can be said of it."
    rest = findings.known.of(each.torch for each in findings.behaviours if not each.answered)
    unknown = f" Nothing can be said of {rest}." if rest else ""
    return f"Without a GPU, CUDA's host code {', and '.join(told)}.{unknown}"


def caveats(findings: Findings) -> list[str]:
    confounded = [
        f"From {change.before.torch} to {change.after.torch} the set-up changes too: "
        f"{', '.join(change.also_changes)}."
        for change in findings.changes
        if change.also_changes
    ]
    return [*_extras(findings), *confounded, *remarks(findings)]


def remarks(findings: Findings) -> list[str]:
    if not (judge := findings.judge):
        return []
    behaviours, found = findings.behaviours, []
    shown = ("".join(each.shown.values()) for each in findings.groups if each.first.worked)
    if judge.output_varies or any(VARIES in each for each in shown):
        found.append(
            "Part of the output varies between runs of one release, as a time or a random number "
            "does. That part was not compared."
        )
    is_unseeded = any(map(judge.is_unseeded, behaviours))
    if is_unseeded and judge.flaky:
        found.append(f"The verdict rests on unseeded random numbers. {SEED}")
    elif is_unseeded and REPEATS_AGAINST_CHANCE in judge.repeats.values():
        held = f"it held in {1 + REPEATS_AGAINST_CHANCE} runs"
        found.append(f"The verdict may rest on unseeded random numbers, though {held}. {SEED}")
    elif is_unseeded and judge.output_varies:
        found.append(f"It draws unseeded random numbers, which may hide a change. {SEED}")
    if judge.disturbed:
        found.append(
            f"{judge.disturbed.torch} failed beside other releases and never alone, as when they "
            f"share a path or a port ({shortened(judge.disturbed.told, 120)}). "
            "These results are from one release at a time."
        )
    if any(each.is_cut for each in behaviours):
        found.append("The output is long: only its first and last 32 KB were compared.")
    if names := not_compared(behaviours):
        listed = ", ".join(names[:MOST_NAMED]) + (", ..." if len(names) > MOST_NAMED else "")
        found.append(f"Not compared, for its size or kind: what it wrote to {listed}.")
    on = findings.known.grouped((text, each.torch) for each in behaviours for text in each.remarks)
    return found + [f"On {releases}, {text}." for text, releases in on.items()]


def _extras(findings: Findings) -> list[str]:
    sentences = []
    for name in named_extras(each.cell for each in findings.behaviours):
        on = grouped((e.packages[name], e.torch) for e in findings.behaviours if name in e.packages)
        # Of the releases that ran with it: each gap between them would only be noise here.
        among = [each.torch for each in findings.behaviours]
        places = [f"{version} on {ReleaseSet(on[version], among)}" for version in on]
        sentences += [f"With {name} {'; '.join(places if len(on) > 1 else on)}."] if on else []
    return sentences


def coverage(findings: Findings) -> str:
    if findings.is_without_gpu:
        cudas = findings.known.grouped((_cuda_of(e), e.torch) for e in findings.behaviours)
        builds = "; ".join(f"CUDA {cuda / 10} on {on}" for cuda, on in cudas.items() if cuda)
        return f"Built for {builds}. {WITHOUT_GPU_MEANS}" if builds else WITHOUT_GPU_MEANS
    ran = f"Ran on {counted(len(findings.measured), 'release')} ({findings.device})."
    if not findings.unmeasured:
        return ran
    return f"{ran} Nothing is known of {findings.known.of(findings.unmeasured)}."


def _cuda_of(behaviour: Behaviour) -> int | None:
    flavour = re.search(r"\+cu(\d+)", behaviour.facts.get("build", ""))
    return int(flavour[1]) if flavour else behaviour.cell.default_cuda


def pins(findings: Findings, in_full: bool = False) -> tuple[str, list[str]]:
    """A lead-in, and the requirements that it leads to."""
    working = [group for group in findings.groups if group.first.worked]
    if findings.is_without_gpu:
        return "Only a GPU's results give a pin.", []
    if findings.is_flaky:
        return "A failure that comes and goes could hide on any release, so there is no pin.", []
    if not working:
        return "", []
    specifiers = [findings.works_on] if findings.works_on else [each.specifier for each in working]
    requirements = [f"torch{each}" for each in specifiers if each]
    if not requirements:
        return "It works, on a build that is no release and so has no pin.", []
    differ = "The results differ where it runs, so there is no single pin"
    if not in_full and max(map(len, requirements)) > MAX_PIN:
        lead_in = "--pin prints the specifier." if findings.works_on else f"{differ}: see --pin."
        return lead_in, []
    return "Works on:" if findings.works_on else f"{differ}:", requirements


def title_of(change: Boundary) -> str:
    return f"{change.kind.capitalize()} between {change.before.torch} and {change.after.torch}"


def gap_within(change: Boundary, findings: Findings) -> str:
    order = [*findings.known, change.after.torch]  # a nightly comes last
    skipped = order[order.index(change.before.torch) + 1 : order.index(change.after.torch)]
    return f"Not measured in between: {findings.known.of(skipped)}." if skipped else ""


def search_caveat(findings: Findings, tested: Sequence[str]) -> str:
    return (
        f"Tested {counted(len(tested), 'release')} ({findings.device}): {', '.join(tested)}. "
        "A search can miss a short-lived change between those."
    )
