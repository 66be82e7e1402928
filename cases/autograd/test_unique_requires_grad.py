"""unique fails on a tensor that requires grad

Besides its values, unique computes integer indices and counts. Autograd tried to track outputs that
cannot have a gradient, and tripped an internal assertion. Other operations with integer or bool
results have been reported with the same message.
"""

import torch

CASE = {
    "sources": [
        "https://github.com/pytorch/pytorch/issues/47851",
        "https://github.com/pytorch/pytorch/issues/62506",
    ],
    "change": "bug",
    "tags": ["regression"],
    "keywords": ["unique internal assert", "unique in loss function", "unique requires_grad"],
    "signatures": ["isDifferentiableType(variable.scalar_type())*INTERNAL ASSERT FAILED"],
    "cautions": {
        "test_workaround_detach": ("No gradient flows through the result."),
    },
}


def scores(device):
    return torch.tensor([2.0, 0.5, 2.0], device=device, requires_grad=True)


def test_unique(device="cpu"):
    """Call torch.unique on a tensor that requires grad."""
    assert torch.unique(scores(device), sorted=True).tolist() == [0.5, 2.0]


def test_workaround_detach(device="cpu"):
    """Detach the tensor first."""
    assert torch.unique(scores(device).detach(), sorted=True).tolist() == [0.5, 2.0]
