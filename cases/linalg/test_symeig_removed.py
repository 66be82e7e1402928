"""torch.symeig was removed

torch.linalg.eigh and eigvalsh replaced it. The name is still there but only raises. symeig read the
upper triangle by default and its successors read the lower one, so pass UPLO="U" unless the matrix
is exactly symmetric.
"""

import pytest
import torch

CASE = {
    "sources": ["https://github.com/aiqm/torchani/pull/627"],
    "change": "deliberate",
    "tags": ["removed"],
    "keywords": ["symeig removed", "symeig deprecated", "symmetric eigenvalues"],
    "apis": ["torch.symeig", "torch.Tensor.symeig"],
    "signatures": [
        "is now removed. Please use the `torch.linalg.eigh` function instead",
        "is now removed. The default behavior has changed from using the upper triangular portion",
        "torch.symeig is deprecated in favor of torch.linalg.eigh",
    ],
}


def upper_triangle(device):
    return torch.tensor([[2.0, 1.0], [0.0, 2.0]], device=device)


def rounded(values):
    return [round(value, 4) for value in values.tolist()]


def test_symeig(device="cpu"):
    """Call torch.symeig."""
    assert rounded(torch.symeig(upper_triangle(device))[0]) == [1.0, 3.0]


def test_workaround_eigh(device="cpu"):
    """Call torch.linalg.eigh with UPLO="U"."""
    if not hasattr(getattr(torch, "linalg", None), "eigh"):
        pytest.skip("needs torch.linalg.eigh")
    assert rounded(torch.linalg.eigh(upper_triangle(device), UPLO="U")[0]) == [1.0, 3.0]
