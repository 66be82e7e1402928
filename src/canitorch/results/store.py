"""A folder with one JSON file per cell."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from canitorch.errors import BadInput, CouldNotRun
from canitorch.files import write_atomically
from canitorch.memory import without_collector
from canitorch.results.combining import Run, merged, with_run
from canitorch.results.encoding import LEFT_ALONE, encode, read_cell
from canitorch.results.model import CellResults

CELL_FILE = re.compile(r"\d.*-(cpu|cuda)\.json")
LOCK_FILE = ".canitorch.lock"


class Store:
    def __init__(self, folder: Path, beneath: Sequence[Path] = ()) -> None:
        """Only `folder` is written. The stores `beneath` it are read as well."""
        if folder.exists() and not folder.is_dir():
            raise BadInput(f"{folder} is a file, and a store is a folder", "Check --results.")
        self.folder = folder
        self.layers = [*beneath, folder]

    def files(self) -> list[Path]:
        paths = [path for layer in self.layers for path in sorted(layer.glob("*.json"))]
        return [path for path in paths if CELL_FILE.fullmatch(path.name)]

    def read(self) -> dict[str, CellResults]:
        """By cell id."""
        copies = defaultdict(list)
        with without_collector():
            for path in self.files():
                copies[path.stem].append(_read_named(path))
        return {name: _as_one(each) for name, each in copies.items()}

    def record(self, run: Run) -> bool:
        """True if that was news."""
        return self._update(f"{run.torch}-{run.device}", lambda stored: with_run(stored, run))

    def merge(self, cells: Sequence[CellResults]) -> bool:
        """Take in other stores' copies of one cell. True if that was news."""
        return self._update(cells[0].id, lambda stored: merged([*filter(None, [stored]), *cells]))

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Held from reading a file of the store until it has been replaced."""
        from filelock import FileLock  # slow to import, and most commands only read

        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with FileLock(self.folder / LOCK_FILE):
                for draft in self.folder.rglob(".*.tmp"):  # left by a killed writer
                    draft.unlink()
                yield
        except OSError as error:
            raise CouldNotRun(
                f"cannot write to {self.folder}: {error.strerror}", "Choose another with --results."
            ) from error

    def _update(self, name: str, change: Callable[[CellResults | None], CellResults]) -> bool:
        with self.locked():
            paths = [layer / f"{name}.json" for layer in self.layers]
            copies = [_read_named(path) for path in paths if path.exists()]
            stored = _as_one(copies) if copies else None
            updated = change(stored)
            if updated == stored or not updated.measurements:
                return False
            write_atomically(paths[-1], encode(updated))
            return True


def _as_one(copies: Sequence[CellResults]) -> CellResults:
    return copies[0] if len(copies) == 1 else merged(copies)


def _read_named(path: Path) -> CellResults:
    cell = read_cell(path)
    if cell.id != path.stem:
        raise BadInput(f"{path} holds the results of {cell.id}", LEFT_ALONE)
    return cell
