"""Circular padding gives a smaller output than zero padding

With padding_mode="circular", the first implementation shared the padding out between the two sides,
where zero padding adds all of it to each side. The output is silently shorter. Code that doubled
its padding to make up for that gets too long an output once the bug is fixed.
"""

import inspect

import pytest
import torch

CASE = {
    "sources": ["https://github.com/pytorch/pytorch/issues/29712"],
    "change": "bug",
    "tags": ["silent", "convolution"],
    "keywords": [
        "circular padding output size",
        "conv output too small",
        "padding_mode circular shrinks",
        "circular padding halved",
    ],
    "signatures": ["assert [6.0, 9.0] == [7.0, 6.0, 9.0, 8.0]"],
}

WRAPPED_SUMS = [7.0, 6.0, 9.0, 8.0]


def signal(device):
    return torch.tensor([[[1.0, 2.0, 3.0, 4.0]]], device=device)


def moving_sum(x, **options):
    conv = torch.nn.Conv1d(1, 1, 3, bias=False, **options).to(x.device)
    conv.weight.data.fill_(1.0)
    return [round(value, 3) for value in conv(x).view(-1).tolist()]


def test_circular_mode(device="cpu"):
    """Use a kernel of 3 with padding=1 and padding_mode="circular"."""
    if "padding_mode" not in inspect.signature(torch.nn.Conv1d.__init__).parameters:
        pytest.skip("needs the padding_mode argument")
    sums = moving_sum(signal(device), padding=1, padding_mode="circular")
    assert sums == WRAPPED_SUMS


def test_workaround_wrap_by_hand(device="cpu"):
    """Wrap the input with torch.cat, and convolve without padding."""
    x = signal(device)
    assert moving_sum(torch.cat([x[..., -1:], x, x[..., :1]], dim=2)) == WRAPPED_SUMS
