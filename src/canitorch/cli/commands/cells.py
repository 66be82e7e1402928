from canitorch.cli.options import AsJson, DeviceOption, Shard, Torch


def command(
    torch: Torch = None, device: DeviceOption = None, shard: Shard = None, as_json: AsJson = False
) -> None:
    """List the matrix's cells, with their Python and pins."""
    from canitorch.cli.output import say, say_json
    from canitorch.matrix import shards
    from canitorch.matrix.loading import load_matrix
    from canitorch.matrix.selectors import select_cells
    from canitorch.project import find_project

    matrix = load_matrix(find_project().matrix_file)
    cells = select_cells(matrix, "each-release" if torch is None else torch, device).cells
    if shard:
        cells = shards.shard(cells, *shards.parse_shard(shard))
    if as_json:
        keys = ("id", "torch", "device", "python", "pins")
        say_json({"cells": [{key: getattr(cell, key) for key in keys} for cell in cells]})
    else:
        for cell in cells:
            say(f"{cell.id:<14} Python {cell.python:<5} {' '.join(cell.pins)}")
