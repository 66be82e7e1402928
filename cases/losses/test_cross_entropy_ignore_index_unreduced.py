"""Unreduced cross entropy refuses its own ignore_index

With reduction="none", a label equal to ignore_index, such as the 255 of segmentation masks, was
refused as out of bounds. The mean loss skipped the same label as it should. Any other label beyond
the number of classes is a real mistake on every release.
"""

import inspect

import pytest
import torch
import torch.nn.functional as F

CASE = {
    "sources": ["https://github.com/pytorch/pytorch/issues/15508"],
    "change": "bug",
    "keywords": ["ignore_index 255", "reduction none ignore_index", "segmentation void label"],
    "signatures": ["RuntimeError: Target 255 out of bounds"],
}

LOSSES = [0.0, 1.386, 1.386]


def batch(device):
    if "reduction" not in inspect.signature(F.cross_entropy).parameters:
        pytest.skip("needs the reduction argument")
    return torch.zeros(3, 4, device=device), torch.tensor([255, 3, 1], device=device)


def rounded(loss):
    return [round(value, 3) for value in loss.tolist()]


def test_unreduced(device="cpu"):
    """Pass ignore_index=255 with reduction="none"."""
    scores, labels = batch(device)
    loss = F.cross_entropy(scores, labels, ignore_index=255, reduction="none")
    assert rounded(loss) == LOSSES


def test_workaround_mask_the_loss(device="cpu"):
    """Give ignored positions a valid label, and zero their loss afterwards."""
    scores, labels = batch(device)
    ignored = labels == 255
    loss = F.cross_entropy(scores, labels.masked_fill(ignored, 0), reduction="none")
    assert rounded(loss.masked_fill(ignored, 0)) == LOSSES
