"""The five founding cases as one small grid."""

from collections.abc import Iterator, Sequence

from canitorch.core.releases import fold
from canitorch.render.blocks import Blocks, Grid, Line, Prose, Styled
from canitorch.subjects.cases.history import host_history
from canitorch.subjects.cases.model import FOUNDING, Case, Check
from canitorch.subjects.cases.table import Table
from canitorch.subjects.cases.verdicts import WITHOUT_GPU_MEANS, Verdict

MOST_COLUMNS = 6
HOST_CODE = "cuda, no GPU"


def founding_grid(table: Table, builds: Sequence[str]) -> Blocks:
    """One repro of each case on each device. Many releases are given as ranges."""
    cases, rows, is_hosted = {case.id: case for case in table.cases}, [], False
    for name in filter(cases.__contains__, FOUNDING):
        for at, (where, verdicts) in enumerate(_lines(table, cases[name], builds)):
            words = {torch: _word(each, where) for torch, each in verdicts.items()}
            runs = fold(builds, words.__getitem__)
            ranges = [Line(each.value, f" {table.known.of(each.releases)}") for each in runs]
            cells = [ranges] if builds[MOST_COLUMNS:] else [[Line(e)] for e in words.values()]
            rows.append(
                [[Line("" if at else FOUNDING[name])], [Line(where, style="faint")], *cells]
            )
            is_hosted |= where == HOST_CODE
    yield Grid(["founding case", "on", *(["releases"] if builds[MOST_COLUMNS:] else builds)], rows)
    if is_hosted:
        yield Prose(WITHOUT_GPU_MEANS, style="aside")
    yield Line("`canitorch show` prints every case.", style="faint")


def _lines(
    table: Table, case: Case, builds: Sequence[str]
) -> Iterator[tuple[str, dict[str, Verdict]]]:
    def raises_on_cuda(repro: Check) -> bool:
        return "raises" in host_history(table, case, repro)

    # The reports were about CUDA, so a repro that fails there comes first.
    repros = sorted((e for e in case.repros if not e.is_analogue), key=raises_on_cuda, reverse=True)
    for device in table.matrix.devices:
        for repro in [each for each in repros if not each.reason_not_to_run(device)][:1]:
            results = {torch: table.result(case, repro, torch, device) for torch in builds}
            verdicts = {torch: each.verdict for torch, each in results.items()}
            if any(each.findings for each in results.values()):
                yield device, verdicts
            elif any(each.without_gpu for each in verdicts.values()):
                yield HOST_CODE, verdicts


def _word(verdict: Verdict, where: str) -> Styled:
    label = (verdict.without_gpu or verdict).label if where == HOST_CODE else verdict.label
    return Styled(label, label.replace(" ", "-"))
