"""/ on integer tensors no longer gives integers

Dividing integer tensors with / used to drop the remainder, and code such as beam search turned flat
indices into rows that way. It warned, then raised, and now divides as Python 3 does. The rows
silently become fractions, and fail later if used as indices.
"""

import pytest
import torch

CASE = {
    "sources": ["https://github.com/pytorch/pytorch/pull/38620"],
    "change": "deliberate",
    "tags": ["silent", "division"],
    "keywords": [
        "integer division gives float",
        "beam search indices are float",
        "index divided by vocab size",
        "tensor division changed",
    ],
    "signatures": [
        "Integer division of tensors using div or / is no longer supported",
        "Integer division of tensors using div or / is deprecated",
        "assert [1.25, 2.75, 3.5] == [1, 2, 3]",
    ],
    "cautions": {
        "test_workaround_double_slash": (
            "For negative numbers the rounding of // depends on the release: see "
            "floor-divide-negative."
        ),
    },
}


def flat_indices(device):
    return torch.tensor([5, 11, 14], device=device)


def test_slash(device="cpu"):
    """Divide Long indices with /."""
    assert (flat_indices(device) / 4).tolist() == [1, 2, 3]


def test_workaround_double_slash(device="cpu"):
    """Divide with //."""
    assert (flat_indices(device) // 4).tolist() == [1, 2, 3]


def test_workaround_rounding_mode(device="cpu"):
    """Call torch.div with rounding_mode="trunc"."""
    if "rounding_mode" not in torch.div.__doc__:
        pytest.skip("needs the rounding_mode argument")
    assert torch.div(flat_indices(device), 4, rounding_mode="trunc").tolist() == [1, 2, 3]
