from canitorch.cli.options import AsJson, DeviceOption, ShardOption, Torch
from canitorch.cli.output import say, say_json
from canitorch.core.matrix.loading import load_matrix
from canitorch.core.matrix.selectors import select_cells, share_of
from canitorch.core.project import find_project


def command(
    torch: Torch = None,
    device: DeviceOption = None,
    shard: ShardOption = None,
    as_json: AsJson = False,
) -> None:
    """List each release and device that would be run, with its Python and packages."""
    matrix = load_matrix(find_project().matrix_file)
    selection = select_cells(matrix, "each-release" if torch is None else torch, device)
    cells, keys = share_of(selection, shard).cells, ("torch", "device", "python", "pins")
    if as_json:
        listing = [{"id": str(c.key), **{key: getattr(c, key) for key in keys}} for c in cells]
        say_json({"cells": listing})
    else:
        for cell in cells:
            say(f"{cell.key!s:<14} Python {cell.python:<5} {' '.join(cell.pins)}")
