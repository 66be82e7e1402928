"""randint favours low values in a range of a few billion

When the range is a little below 2**32, the low values came up twice as often as the high ones. That
is the bias of taking 32 random bits modulo the range: the bits that exceed it wrap around to its
start. Much wider ranges are drawn evenly.
"""

import torch

CASE = {
    "sources": ["https://github.com/pytorch/pytorch/issues/148175"],
    "change": "bug",
    "tags": ["silent", "random"],
    "keywords": [
        "randint not uniform",
        "random integers biased",
        "modulo bias",
        "large dataset sampled unevenly",
    ],
    "signatures": ["assert 0.5 == 0.3"],
}

TOP = 3 * 2**30


def draw(top, device):
    torch.manual_seed(0)
    return torch.randint(0, top, (100000,), dtype=torch.int64, device=device)


def share_in_lowest_third(draws):
    # Sampling noise is about 0.0015, so the rounded share does not depend on the stream.
    return round((draws < TOP // 3).double().mean().item(), 1)


def test_three_billion(device="cpu"):
    """Draw from a range of 3 * 2**30."""
    share = share_in_lowest_third(draw(TOP, device))
    assert share == 0.3


def test_workaround_wide_draw(device="cpu"):
    """Draw from a range of 2**62, and take the remainder."""
    share = share_in_lowest_third(draw(2**62, device).fmod(TOP))
    assert share == 0.3
