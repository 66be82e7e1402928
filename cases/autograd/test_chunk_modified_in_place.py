"""An output of chunk or split modified in place

chunk and split return views of one tensor, and autograd cannot rewrite the history of one view out
of several. Older releases did not track them as views and let the edit through. It was deprecated
and then refused, which breaks attention code that scales its query in place. One release reports
it only in backward(), as a general in-place error about the tensor that was split.
"""

import torch

CASE = {
    "sources": [
        "https://github.com/OpenNMT/OpenNMT-py/issues/2303",
        "https://github.com/pytorch/pytorch/issues/36403",
    ],
    "change": "deliberate",
    "tags": ["in-place"],
    "keywords": ["q *= self.scaling error", "inplace on split output"],
    "signatures": [
        "is a view and is being modified inplace. This view is * output of a function that"
        " returns multiple views",
        "[torch.FloatTensor [2]], which is output 0 of FlipBackward, is at version 1",
    ],
}


def gradient(scale, device):
    projected = torch.tensor([1.0, 2.0], device=device, requires_grad=True)
    query, key = projected.flip(0).chunk(2)
    (scale(query) + key).sum().backward()
    return projected.grad.tolist()


def test_in_place(device="cpu"):
    """Scale one chunk in place."""
    assert gradient(lambda query: query.mul_(0.5), device) == [1.0, 0.5]


def test_workaround_out_of_place(device="cpu"):
    """Write query = query * scale."""
    assert gradient(lambda query: query * 0.5, device) == [1.0, 0.5]
