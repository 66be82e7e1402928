"""The tensors that samples name. Their values are small whole numbers, which every dtype holds."""

from functools import reduce
from itertools import cycle, islice
from operator import mul
from typing import Any, List

import torch


def _filled(*shape: int) -> List[Any]:
    values: List[Any] = list(islice(cycle([1.0, 2.0, 3.0, 1.0, 4.0]), reduce(mul, shape)))
    for size in reversed(shape[1:]):
        values = [values[start : start + size] for start in range(0, len(values), size)]
    return values


POSITIVE_DEFINITE = [[4.0, 1.0, 1.0], [1.0, 3.0, 1.0], [1.0, 1.0, 2.0]]
PROBABILITIES = [[1.0, 0.25, 0.5], [0.5, 1.0, 0.25], [0.25, 0.5, 1.0]]
IN_DTYPE = {
    "x": POSITIVE_DEFINITE,
    "y": _filled(3, 3),
    "p": PROBABILITIES,
    "tri": [[2.0, 1.0, 1.0], [0.0, 2.0, 1.0], [0.0, 0.0, 2.0]],
    "v": [1.0, 2.0, 3.0],
    "ones": [1.0, 1.0, 1.0],
    "pair": [1.0, 2.0],
    "wave": _filled(16),
    "batch": _filled(2, 3, 3),
    "heads": _filled(1, 2, 3, 8),
    "seq": _filled(2, 2, 6),
    "img": _filled(2, 2, 4, 4),
    "vol": _filled(2, 2, 4, 4, 4),
    "deep": _filled(1, 4, 2, 2),
    "k1": _filled(2, 2, 2),
    "k2": _filled(2, 2, 2, 2),
    "k3": _filled(2, 2, 2, 2, 2),
    "theta": _filled(1, 2, 3),
    "spectrum": _filled(5, 2),
}
INDICES = {"i": [0, 2, 1], "ij": [[0, 1, 2], [1, 2, 0], [2, 0, 1]]}


class Inputs:
    """The variables of one call, each made anew. Only the first tensor takes a gradient."""

    def __init__(
        self, dtype: Any, device: str, gradient: bool = False, in_place: bool = False
    ) -> None:
        self._dtype, self._device = dtype, device
        self._gradient, self._in_place = gradient, in_place

    def __getitem__(self, name: str) -> Any:
        if name in INDICES:
            return torch.tensor(INDICES[name]).to(self._device)
        if name == "mask":  # of whatever dtype this release's comparisons give
            return (torch.tensor(PROBABILITIES) > 0.3).to(self._device)
        if name == "made":
            return {"dtype": self._dtype, "device": self._device}
        tensor = torch.tensor(IN_DTYPE[name]).to(self._dtype).to(self._device)
        if not self._gradient:
            return tensor
        self._gradient = False
        tensor.requires_grad_()
        return tensor.clone() if self._in_place else tensor
