"""How much was measured in each cell."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from canitorch.core.matrix.model import CellKey, Device
from canitorch.core.text import counted
from canitorch.site.cases.outcomes import setup_in_words
from canitorch.subjects.cases.model import Case
from canitorch.subjects.cases.table import JudgedRecord, Table
from canitorch.subjects.cases.verdicts import FAILING


@dataclass
class CellCoverage:
    torch: str
    device: Device
    results: int = 0
    repros: list[str] = field(default_factory=list)  # their labels
    moments: set[str] = field(default_factory=set)  # at which the results were first seen
    origins: set[str] = field(default_factory=set)  # each set-up and machine, in words

    @property
    def counts(self) -> Counter[str]:
        return Counter(self.repros)

    @property
    def failures(self) -> int:
        return sum(each in FAILING for each in self.repros)


def coverage_of(table: Table, case: Case) -> Iterator[CellCoverage]:
    for device in table.matrix.devices:
        for torch in table.columns(device):
            cell = CellCoverage(torch, device)
            for check in case.checks:
                if findings := table.result(case, check, torch, device).findings:
                    cell.results += 1
                    cell.repros += [findings[0].verdict.label] if check.role == "repro" else []
                    cell.moments.update(each.record.since for each in findings)
                    cell.origins.update(map(_origin, findings))
            if cell.results:
                yield cell


def summed(cells: Iterable[CellCoverage]) -> dict[CellKey, CellCoverage]:
    sums: dict[CellKey, CellCoverage] = {}
    for each in cells:
        own = sums.setdefault(
            CellKey(each.torch, each.device), CellCoverage(each.torch, each.device)
        )
        own.results += each.results
        own.repros += each.repros
        own.moments |= each.moments
        own.origins |= each.origins
    return sums


def _origin(finding: JudgedRecord) -> str:
    provenance = finding.provenance
    numpy = f"NumPy {provenance.numpy}, " if provenance.numpy else ""
    return (
        f"{finding.setup.build}, {setup_in_words(finding)}, {numpy}"
        f"{counted(provenance.threads, 'thread')}, {provenance.variant} install, "
        f"{provenance.backend} backend"
    )
