"""float(loss) warns when the tensor requires a gradient

A Python number carries no history, so float(), math functions and torch.tensor() on a list of
tensors all cut the graph. torch began to warn about that. The value is unchanged, and for logging
the warning is harmless.
"""

import torch

CASE = {
    "sources": [
        "https://github.com/pytorch/pytorch/pull/143261",
        "https://github.com/pyg-team/pytorch_geometric/pull/10365",
    ],
    "change": "deliberate",
    "tags": ["warning"],
    "keywords": ["float(loss) warning", "requires_grad to scalar"],
    "signatures": [
        "Converting a tensor with requires_grad=True to a scalar may lead to unexpected behavior"
    ],
}


def loss(device):
    return torch.tensor([1.0, 2.0], device=device, requires_grad=True).sum()


def test_float(device="cpu"):
    """Log the loss with float(loss)."""
    assert float(loss(device)) == 3.0


def test_workaround_detach(device="cpu"):
    """Detach it first."""
    assert float(loss(device).detach()) == 3.0


def test_workaround_item(device="cpu"):
    """Call loss.item()."""
    assert loss(device).item() == 3.0
