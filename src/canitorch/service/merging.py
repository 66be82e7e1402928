"""Takes in bundle results and whole stores. All is validated before anything is written."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from canitorch.census.recording import merge_census, parse_census, record_census
from canitorch.errors import BadInput
from canitorch.matrix.model import Matrix, official_release
from canitorch.results.bundle_results import BundleRun, observed_checks, read_bundle_result
from canitorch.results.combining import Run, with_run
from canitorch.results.model import CellResults
from canitorch.results.store import Store


@dataclass(frozen=True)
class Merged:
    cells: list[str]  # all that the sources hold
    changed: list[str]
    census_changed: bool


def merge_sources(sources: Sequence[Path], store: Store, matrix: Matrix) -> Merged:
    copies: dict[str, list[CellResults]] = defaultdict(list)
    censuses = []
    for source in sources:
        cells, census_runs = _read_source(source, matrix)
        censuses += census_runs
        for cell in cells:
            _require_own_builds(cell, source)
            copies[cell.id].append(cell)
    store.read()  # a damaged file of its own stops the merge here, and not halfway

    census_changed = merge_census([each for each in sources if each.is_dir()], store)
    for run in censuses:
        torch = matrix.release_of(run.facts.build)
        census_changed |= record_census(
            store, torch, run.device, run.setup, run.provenance, run.events
        )
    changed = [name for name, cells in sorted(copies.items()) if store.merge(cells)]
    return Merged(sorted(copies), changed, census_changed)


def _read_source(source: Path, matrix: Matrix) -> tuple[Iterable[CellResults], list[BundleRun]]:
    if source.is_dir():
        cells = Store(source).read().values()
        if not cells and not (source / "census").is_dir():
            raise BadInput(f"{source} holds no results", "Give a store, such as reports/results.")
        return cells, []
    runs = read_bundle_result(source).runs
    censuses = [run for run in runs if run.kind == "census"]
    for run in censuses:
        parse_census(run.events, str(source))
    return [_cell_of(run, matrix) for run in runs if run.kind == "checks"], censuses


def _cell_of(run: BundleRun, matrix: Matrix) -> CellResults:
    torch, checks = matrix.release_of(run.facts.build), observed_checks(run.events)
    return with_run(None, Run(torch, run.device, run.setup, run.provenance, run.moment, checks))


def _require_own_builds(cell: CellResults, source: Path) -> None:
    for measurement in cell.measurements:
        setup = measurement.setup
        if cell.torch not in (setup.build, official_release(setup.build)):
            raise BadInput(f"{source}: the build {setup.build} cannot stand for {cell.torch}")
        if (cell.device == "cuda") != bool(setup.gpu_arch):
            raise BadInput(
                f"{source}: {cell.id} must name a GPU if, and only if, it is a CUDA cell"
            )
