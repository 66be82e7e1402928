"""torch.cholesky was removed

It was deprecated in favour of torch.linalg.cholesky, and years later removed. The name is still
there but only raises, so hasattr(torch, "cholesky") does not tell whether it works.
"""

import pytest
import torch

CASE = {
    "sources": ["https://github.com/pytorch/pytorch/pull/186817"],
    "change": "deliberate",
    "tags": ["removed"],
    "keywords": ["cholesky removed", "cholesky deprecated"],
    "apis": ["torch.cholesky"],
    "signatures": [
        "is now removed. `torch.cholesky` is deprecated in favor of `torch.linalg.cholesky`",
        "torch.cholesky is deprecated in favor of torch.linalg.cholesky",
    ],
}

LOWER = [[2.0, 0.0], [1.0, 3.0]]


def covariance(device):
    return torch.tensor([[4.0, 2.0], [2.0, 10.0]], device=device)


def test_cholesky(device="cpu"):
    """Call torch.cholesky."""
    if torch.__version__.startswith("0."):
        pytest.skip("needs torch.cholesky")
    assert torch.cholesky(covariance(device)).tolist() == LOWER


def test_workaround_linalg(device="cpu"):
    """Call torch.linalg.cholesky."""
    if not hasattr(getattr(torch, "linalg", None), "cholesky"):
        pytest.skip("needs torch.linalg.cholesky")
    assert torch.linalg.cholesky(covariance(device)).tolist() == LOWER
