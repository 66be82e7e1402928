"""What a case's page tells: each distinct thing that a check did, where, and how to repeat it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from canitorch.answers.fixes.remedy import Remedy
from canitorch.answers.why.case_match import on_releases
from canitorch.core.grouping import grouped
from canitorch.core.matrix.model import NIGHTLY, Device
from canitorch.core.releases import ReleaseSet, fold
from canitorch.site.cases.timeline import gpus_of
from canitorch.subjects.cases.history import History
from canitorch.subjects.cases.model import Case, Check
from canitorch.subjects.cases.table import JudgedRecord, Result, Table
from canitorch.subjects.cases.verdicts import Status, Verdict


@dataclass(frozen=True)
class VerdictGroup:
    verdict: Verdict
    gives: str | None
    releases: ReleaseSet
    starts: list[str]  # the first build of each of its ranges, for links
    gpus: list[str]
    dissent: list[tuple[str, Verdict, str]]  # a release, what else was seen there, and by whom


def outcomes(table: Table, case: Case, check: Check, device: Device) -> Iterator[VerdictGroup]:
    """Oldest first, and the gaps last."""
    every, history = table.results(case, check, device), History(table, case, check, device)
    runs = fold(every, lambda torch: every[torch].verdict)
    by_verdict = grouped((run.value, run.releases) for run in runs)
    for verdict in sorted(by_verdict, key=lambda each: each.status is Status.NOT_RUN):
        results = {torch: every[torch] for run in by_verdict[verdict] for torch in run}
        yield VerdictGroup(
            verdict,
            history.gives(verdict),
            table.known.of(results),
            [run[0] for run in by_verdict[verdict]],
            gpus_of(list(results.values())),
            [
                (torch, finding.verdict, setup_in_words(finding))
                for torch, result in results.items()
                for finding in result.disagreeing
            ],
        )


def commands(table: Table, case: Case) -> dict[str, list[str]]:
    """With RELEASE where a release is named, each with the builds that it measures again."""
    found = []
    for device in table.matrix.devices:
        able = [each for each in case.checks if not each.reason_not_to_run(device)]
        for torch, result in table.results(case, able[0], device).items() if able else ():
            found.append((_command(table, case, torch, device, result), torch))
    return grouped(found)


def setups(table: Table, case: Case) -> dict[str, ReleaseSet]:
    """Each set-up in which any check ran, in words."""
    found: dict[tuple[str, str], None] = {}
    for check, device in product(case.checks, table.matrix.devices):
        for torch, result in table.results(case, check, device).items():
            if shown := result.findings[:1]:
                told = f"{setup_in_words(shown[0])}; first seen {shown[0].record.since[:10]}"
                found[told, torch] = None
            elif claimed := result.without_gpu and result.without_gpu[0].without_gpu:
                cudnn = "with" if claimed.cudnn else "without"
                found[
                    f"without a GPU, claiming architecture {claimed.arch}, {cudnn} cuDNN", torch
                ] = None
    return table.known.grouped(found)


def on_each_release(table: Table, case: Case, check: Check) -> dict[str, list[str]]:
    return grouped((told, torch) for torch, (told, _) in on_releases(table, case, check).items())


def _command(table: Table, case: Case, torch: str, device: Device, result: Result) -> str:
    """With torch from where it came."""
    if result.findings or result.without_gpu:
        source = (result.without_gpu[0] if result.without_gpu else result.findings[0].setup).source
    elif torch in table.releases:
        source = "pytorch" if table.matrix.cell(torch, device).needs_pytorch_index else "index"
    else:
        source = "existing"
    if source == "existing":
        where = "--python PATH"
    else:
        where = f"--torch {'RELEASE' if torch in table.releases else NIGHTLY}"
        if source.startswith("pytorch"):
            where += " --source pytorch"
    where += f" --device {device}" + (" --without-gpu" if result.without_gpu else "")
    return f"canitorch run --case {case.id} {where} --force"


def setup_in_words(finding: JudgedRecord) -> str:
    setup, provenance = finding.setup, finding.provenance
    source = {"index": "the default index", "existing": "an existing environment"}.get(
        setup.source, f"PyTorch's index ({setup.source.removeprefix('pytorch/')})"
    )
    hardware = f"{provenance.gpu} ({setup.gpu_arch})" if provenance.gpu else provenance.cpu
    parts = [f"Python {setup.python}", *setup.pins, f"torch from {source}", hardware]
    return ", ".join(parts)


def remedies_by_release(table: Table, remedy: Remedy) -> list[tuple[Remedy, list[str]]]:
    """The general one, and then each other with the releases that need it."""
    fixes = grouped((_in_brief(remedy.on([torch])), torch) for torch in table.releases)
    others = (on for fix, on in fixes.items() if fix != _in_brief(remedy))
    return [(remedy, []), *((remedy.on(on), on) for on in others)]


def _in_brief(remedy: Remedy) -> tuple[str | None, ...]:
    return (fix.what, fix.command, fix.evidence) if (fix := remedy.fix) else ()
