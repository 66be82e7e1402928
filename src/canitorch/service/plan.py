"""Splits the scheduled job into shards that fit a hosted runner's disk."""

import math
from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import StringConstraints

from canitorch.envs.recipe import Source
from canitorch.errors import BadInput
from canitorch.matrix.model import NIGHTLY, Cell, Device, Matrix
from canitorch.matrix.shards import shard
from canitorch.validation import Strict

PLAN_FORMAT = 1
# Of 14 GB, with room for one build. An image takes up to twice its environment: 2 GB, or 12.
CELLS_PER_SHARD = {"cpu": 5, "cuda": 1}


class Shard(Strict):
    name: Annotated[str, StringConstraints(pattern=r"^[a-z0-9-]+$")]
    device: Device
    source: Source
    releases: tuple[str, ...]

    @property
    def is_nightly(self) -> bool:
        return self.releases == (NIGHTLY,)


class Plan(Strict):
    """What the steps share, since each may run on another machine."""

    format: Literal[1] = 1
    added: tuple[str, ...]
    options: tuple[str, ...]  # for every command that runs cells
    shards: tuple[Shard, ...]


def make_shards(
    matrix: Matrix, devices: Sequence[Device], source: Source, count: int | None = None
) -> list[Shard]:
    """Every cell that the source has, once. `count` is for each device, the nightly apart."""
    shards = []
    for device in dict.fromkeys(devices):
        if device not in matrix.devices:
            raise BadInput(f"the matrix has no {device} cells", f"Add {device} to its devices.")
        cells = [matrix.cell(name, device) for name in matrix.names]
        cells = [each for each in cells if source == "pytorch" or not each.needs_pytorch_index]
        shares = min(count or math.ceil(len(cells) / CELLS_PER_SHARD[device]), len(cells))
        groups = [
            (each, tuple(cell.torch for cell in share if _source_of(cell, source) == each))
            for share in (shard(cells, index + 1, shares) for index in range(shares))
            for each in dict.fromkeys(_source_of(cell, source) for cell in share)
        ]
        shards += [
            Shard(name=f"{device}-{number}", device=device, source=each, releases=releases)
            for number, (each, releases) in enumerate(groups, 1)
        ]
        if matrix.nightly and source == "pytorch":
            name = f"{device}-{NIGHTLY}"
            shards.append(Shard(name=name, device=device, source=source, releases=(NIGHTLY,)))
    return shards


def _source_of(cell: Cell, wanted: Source) -> Source:
    # `update` cannot learn a new minor's CUDA flavours, but its default wheel is a CUDA build.
    no_flavour = cell.device == "cuda" and not cell.flavours and not cell.needs_pytorch_index
    return "index" if no_flavour else wanted
