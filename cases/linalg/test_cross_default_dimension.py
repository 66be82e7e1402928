"""torch.cross picks the batch dimension when the batch size is 3

Without dim, torch.cross works along the first dimension of size 3. For a batch of vectors that is
the last one, until a batch happens to hold exactly three: then the product is taken down the
columns. Later releases warn, and still compute the same. The oldest take dim=-1 to mean the same
default.
"""

import torch

CASE = {
    "sources": [
        "https://github.com/ShichenLiu/SoftRas/issues/62",
        "https://github.com/pytorch/pytorch/pull/108760",
        "https://github.com/pytorch/pytorch/issues/17229",
    ],
    "change": "misuse",
    "tags": ["silent", "deprecation"],
    "keywords": ["cross product wrong with batch size 3", "wrong normals", "cross without dim"],
    "signatures": [
        "Using torch.cross without specifying the dim arg is deprecated",
        "assert [0, 0, 0] == [0, 0, 7]",
    ],
}


def first_normal(device, **options):
    x_axes = torch.tensor([[1.0, 0.0, 0.0]] * 3, device=device)
    y_axes = torch.tensor([[0.0, 7.0, 0.0]] * 3, device=device)
    return torch.cross(x_axes, y_axes, **options)[0].long().tolist()


def test_no_dim(device="cpu"):
    """Cross three pairs of vectors with no dim."""
    assert first_normal(device) == [0, 0, 7]


def test_last_dim(device="cpu"):
    """Pass dim=-1."""
    assert first_normal(device, dim=-1) == [0, 0, 7]


def test_workaround_positive_dim(device="cpu"):
    """Pass the dimension as a positive number."""
    assert first_normal(device, dim=1) == [0, 0, 7]
