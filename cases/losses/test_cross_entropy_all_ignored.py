"""Cross entropy is NaN when every label is ignored

The mean loss divides by the number of labels that are not ignored. For a batch of nothing but
padding that is 0 / 0. It used to give 0 and now gives NaN, which the maintainers say is intended.
"""

import inspect

import pytest
import torch
import torch.nn.functional as F

CASE = {
    "sources": ["https://github.com/pytorch/pytorch/issues/70348"],
    "change": "deliberate",
    "tags": ["silent", "nan"],
    "keywords": [
        "loss is nan",
        "cross entropy nan",
        "all labels ignored",
        "ignore_index nan",
        "all labels -100",
    ],
    "signatures": ["assert nan == 0.0"],
}


def padding_batch(device):
    return torch.ones(3, 4, device=device), torch.tensor([-100, -100, -100], device=device)


def test_mean_loss(device="cpu"):
    """Take the mean loss of a batch whose labels are all ignored."""
    scores, labels = padding_batch(device)
    assert F.cross_entropy(scores, labels).item() == 0.0


def test_workaround_sum_over_count(device="cpu"):
    """Sum the loss, and divide by a count of at least 1."""
    if "reduction" not in inspect.signature(F.cross_entropy).parameters:
        pytest.skip("needs the reduction argument")
    scores, labels = padding_batch(device)
    count = (labels != -100).sum().clamp(min=1).float()
    assert (F.cross_entropy(scores, labels, reduction="sum") / count).item() == 0.0
