"""argmax picks the last of several equal maxima

Old releases did not pick the first of tied maxima, as NumPy does, and on the CPU this input gives
the last. Later ones return the first. Predictions from tied votes or saturated scores therefore
change with the release.
"""

import torch

CASE = {
    "sources": ["https://github.com/pytorch/pytorch/issues/49831"],
    "change": "deliberate",
    "tags": ["silent"],
    "keywords": [
        "argmax returns last index",
        "argmax differs from numpy",
        "argmax ties",
        "duplicate maximum values",
    ],
    "signatures": ["assert [2, 3] == [1, 0]"],
}


def tied_votes(device):
    return torch.tensor([[3.0, 8.0, 8.0, 1.0], [2.0, 2.0, 2.0, 2.0]], device=device)


def test_tied_maxima(device="cpu"):
    """Call argmax on rows with tied maxima."""
    assert tied_votes(device).argmax(dim=1).tolist() == [1, 0]


def test_workaround_rank_the_ties(device="cpu"):
    """Weight the maxima by a falling rank, so that no tie is left."""
    votes = tied_votes(device)
    is_max = votes == votes.max(dim=1, keepdim=True)[0]
    rank = torch.arange(votes.size(1), 0, -1, device=device).long()
    assert (is_max.long() * rank).argmax(dim=1).tolist() == [1, 0]
