"""clamp passes no gradient exactly at a bound

At a bound, clamp has no single derivative, and torch used to choose 1. For bounds given as numbers
it changed to 0, as relu has it. The forward values are the same, but a parameter that starts on a
bound, or is clipped onto one, stops learning.
"""

import torch

CASE = {
    "sources": [
        "https://github.com/pytorch/pytorch/issues/195931",
        "https://github.com/pytorch/pytorch/issues/184574",
    ],
    "change": "deliberate",
    "tags": ["silent"],
    "keywords": [
        "clamp gradient zero at boundary",
        "parameter stuck at clamp limit",
        "quantization aware training gradient changed",
    ],
    "signatures": ["assert [0, 1, 0, 0] == [1, 1, 1, 0]"],
}


def gradient(clamp, device):
    values = torch.tensor([0.0, 0.5, 1.0, 2.0], device=device, requires_grad=True)
    clamp(values).sum().backward()
    return values.grad.long().tolist()


def closed_clamp(values):
    clamped = values.detach().clamp(0.0, 1.0)
    return torch.where(clamped == values, values, clamped)


def test_on_the_bounds(device="cpu"):
    """Backpropagate through clamp(0, 1) at 0, 0.5, 1 and 2."""
    assert gradient(lambda values: values.clamp(0.0, 1.0), device) == [1, 1, 1, 0]


def test_workaround_where(device="cpu"):
    """Use torch.where to keep the input wherever clamping leaves it unchanged."""
    assert gradient(closed_clamp, device) == [1, 1, 1, 0]
