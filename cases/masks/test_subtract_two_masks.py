"""One comparison's result cannot be subtracted from another's

Comparisons used to return uint8, and code took one mask from another to leave out its elements.
They now return bool, for which subtraction is not defined.
"""

import torch

CASE = {
    "sources": ["https://github.com/pytorch/pytorch/issues/22975"],
    "change": "deliberate",
    "tags": ["bool"],
    "keywords": ["subtract two bool tensors", "mask minus mask"],
    "signatures": ["Subtraction, the `-` operator, with two bool tensors is not supported"],
}


def masks(device):
    scores = torch.tensor([1, 5, 9], device=device)
    return scores > 2, scores > 6


def test_mask_minus_mask(device="cpu"):
    """Leave one mask's elements out of another by subtracting."""
    wide, narrow = masks(device)
    between = wide - narrow  # show
    assert between.long().tolist() == [0, 1, 0]


def test_workaround_and_not(device="cpu"):
    """Keep what is in the first and not in the second."""
    wide, narrow = masks(device)
    between = wide & ~narrow  # show
    assert between.long().tolist() == [0, 1, 0]
