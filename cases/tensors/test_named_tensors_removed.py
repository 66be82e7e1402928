"""Named tensors were removed

Names for dimensions were an experimental feature, and were taken out with all their methods and
the names argument. Libraries that only read tensor.names, or list those methods as they are
imported, broke along with code that used them.
"""

import pytest
import torch

CASE = {
    "sources": [
        "https://github.com/helmholtz-analytics/heat/issues/2403",
        "https://github.com/Lightning-AI/lightning-thunder/pull/2829",
    ],
    "change": "deliberate",
    "tags": ["removed"],
    "keywords": ["named tensor missing", "refine_names removed", "dimension names"],
    "apis": [
        "torch.Tensor.names",
        "torch.Tensor.refine_names",
        "torch.Tensor.align_as",
        "torch.Tensor.align_to",
        "torch.Tensor.has_names",
        "torch.Tensor.rename",
    ],
    "signatures": [
        "'Tensor' object has no attribute 'refine_names'",
        "'Tensor' object has no attribute 'names'",
        "'Tensor'*has no attribute 'align_as'",
        "'Tensor'*has no attribute 'align_to'",
        "Named tensors and all their associated APIs are an experimental feature",
    ],
}

RELEASE = tuple(int(part) for part in torch.__version__.split(".")[:2])


def need_names():
    if RELEASE < (1, 3):
        pytest.skip("needs named tensors, which this release predates")


def test_refine_names(device="cpu"):
    """Name the dimensions, and sum over one by name."""
    need_names()
    scores = torch.ones(2, 3, device=device).refine_names("batch", "label")
    assert scores.sum("label").tolist() == [3.0, 3.0]


def test_read_names(device="cpu"):
    """Read .names from an ordinary tensor."""
    need_names()
    assert torch.ones(2, 3, device=device).names == (None, None)


def test_workaround_own_names(device="cpu"):
    """Keep the names yourself, and pass positions."""
    names = ("batch", "label")
    assert torch.ones(2, 3, device=device).sum(names.index("label")).tolist() == [3.0, 3.0]
