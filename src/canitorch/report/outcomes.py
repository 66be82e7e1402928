"""What a case's page tells: each distinct thing that a check did, where, and how to repeat it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from canitorch.advice.affected import releases_by_status
from canitorch.catalog.model import Case, Check
from canitorch.matrix.model import NIGHTLY, Device
from canitorch.matrix.ranges import describe, specifier
from canitorch.report.timeline import anchor, gpus_of, results_of
from canitorch.results.status import FAILING, WORKING, Status, Verdict
from canitorch.results.table import Finding, Result, Table


@dataclass(frozen=True)
class Outcome:
    verdict: Verdict
    releases: str
    anchors: list[str]
    gpus: list[str]
    setups: dict[str, str]  # each set-up in words, with its releases
    dissent: list[tuple[str, Verdict, str]]  # a release, what else was seen there, and by whom
    command: str | None


@dataclass(frozen=True)
class Standing:
    """A whole case on one device, among the releases of the matrix."""

    device: Device
    failing: set[str]
    working: set[str]
    specifier: str | None


def outcomes(table: Table, case: Case, check: Check, device: Device) -> Iterator[Outcome]:
    """Oldest first, and the gaps last."""
    grouped: dict[Verdict, dict[str, Result]] = defaultdict(dict)
    for torch, result in results_of(table, case, check, device).items():
        grouped[result.verdict][torch] = result
    for verdict in sorted(grouped, key=lambda each: each.status is Status.NOT_RUN):
        results = grouped[verdict]
        newest = next((each for each in reversed(results) if each in table.releases), max(results))
        can_run = not check.reason_not_to_run(device)
        yield Outcome(
            verdict,
            describe(results, table.releases),
            [anchor(check, device, torch) for torch in results],
            gpus_of(list(results.values())),
            _setups(table, results),
            [
                (torch, finding.verdict, setup_in_words(finding))
                for torch, result in results.items()
                for finding in result.disagreeing
            ],
            command(table, case, newest, device, results[newest]) if can_run else None,
        )


def standings(table: Table, case: Case) -> list[Standing]:
    """For the devices on which the case was measured."""
    found = [_standing(table, case, device) for device in table.matrix.devices]
    return [each for each in found if each.failing or each.working]


def works_on(table: Table, case: Case, check: Check, device: Device) -> str | None:
    results = results_of(table, case, check, device)
    working = {torch for torch, each in results.items() if each.verdict.status in WORKING}
    return specifier(working, table.releases)


def command(table: Table, case: Case, torch: str, device: Device, result: Result) -> str:
    """Measures that cell again, with torch from where it came."""
    if result.findings:
        source = result.findings[0].setup.source
    elif torch in table.releases:
        source = "pytorch" if table.matrix.cell(torch, device).needs_pytorch_index else "index"
    else:
        source = "existing"
    if source == "existing":
        where = "--python PATH"
    else:
        where = f"--torch {torch if torch in table.releases else NIGHTLY}"
        where += " --source pytorch" * source.startswith("pytorch")
    return f"canitorch run --case {case.id} {where} --device {device} --force"


def setup_in_words(finding: Finding) -> str:
    setup, provenance = finding.setup, finding.provenance
    source = {"index": "the default index", "existing": "an existing environment"}.get(
        setup.source, f"PyTorch's index ({setup.source.removeprefix('pytorch/')})"
    )
    hardware = f"{provenance.gpu} ({setup.gpu_arch})" if provenance.gpu else provenance.cpu
    parts = [f"Python {setup.python}", *setup.pins, f"torch from {source}", hardware]
    return ", ".join(parts)


def _setups(table: Table, results: dict[str, Result]) -> dict[str, str]:
    grouped: dict[str, list[str]] = defaultdict(list)
    for torch, result in results.items():
        for finding in result.findings[:1]:
            grouped[f"{setup_in_words(finding)}; first seen {finding.record.since[:10]}"] += [torch]
    return {words: describe(members, table.releases) for words, members in grouped.items()}


def _standing(table: Table, case: Case, device: Device) -> Standing:
    releases = releases_by_status(table, case, device)
    failing = {torch for status in FAILING for torch in releases.get(status, ())}
    working = {torch for status in WORKING for torch in releases.get(status, ())}
    return Standing(device, failing, working, specifier(working, table.releases))
