"""torch.where refuses a Python float beside a float32 tensor

At first torch.where took only tensors. Then it took Python numbers, but treated a float as float64
and did not promote types, so it clashed with a float32 tensor. Later releases promote as other
operations do.
"""

import torch

CASE = {
    "sources": ["https://github.com/pytorch/pytorch/issues/64161"],
    "change": "limitation",
    "tags": ["type-promotion"],
    "keywords": ["torch.where scalar", "where with python number", "where double float mismatch"],
    "signatures": [
        "where(): argument '*' (position *) must be Tensor, not float",
        "RuntimeError: expected scalar type double but found float",
        "RuntimeError: expected scalar type float but found double",
    ],
}

CLEANED = [0.0, 0.5, 3.0]


def depths(device):
    return torch.tensor([-1.0, 0.5, 3.0], device=device)


def test_scalar_first(device="cpu"):
    """Call torch.where(condition, 0.0, x)."""
    depth = depths(device)
    assert torch.where(depth < 0, 0.0, depth).tolist() == CLEANED


def test_scalar_second(device="cpu"):
    """Call torch.where(condition, x, 0.0)."""
    depth = depths(device)
    assert torch.where(depth >= 0, depth, 0.0).tolist() == CLEANED


def test_workaround_new_tensor(device="cpu"):
    """Wrap the number with x.new_tensor(0.0)."""
    depth = depths(device)
    assert torch.where(depth >= 0, depth, depth.new_tensor(0.0)).tolist() == CLEANED


def test_workaround_masked_fill(device="cpu"):
    """Use masked_fill."""
    depth = depths(device)
    assert depth.masked_fill(depth < 0, 0.0).tolist() == CLEANED
