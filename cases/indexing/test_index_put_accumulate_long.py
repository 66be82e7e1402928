"""index_put_ with accumulate fails on a CUDA Long tensor

Counting into a Long confusion matrix with index_put_(..., accumulate=True) is reported to fail on
CUDA in 1.3 and 1.4, whose kernel for it covered floating types only. The message names
"embedding_backward" because the kernel shared that label: no embedding and no backward pass is
involved. The CPU kernel is not affected.
"""

import pytest
import torch

CASE = {
    "sources": [
        "https://github.com/PRBonn/lidar-bonnetal/issues/22",
        "https://github.com/pytorch/pytorch/issues/31672",
    ],
    "change": "bug",
    "tags": ["cuda", "dtype"],
    "keywords": ["confusion matrix", "iou metric", "accumulate"],
    "signatures": [
        "\"embedding_backward\" not implemented for 'Long'",
        "assert [[16777216, 1], [0, 1]] ==",
    ],
    "cautions": {
        "test_workaround_float32_matrix": "Loses counts silently: float32 stops growing at 2**24.",
        "test_workaround_float64_matrix": "Counts are exact only up to 2**53.",
    },
    "reported": [
        {"torch": ["1.1.0"], "device": "cuda", "status": "ok"},
        {
            "torch": ["1.3.0", "1.3.1", "1.4.0"],
            "device": "cuda",
            "status": "error",
            "message": "RuntimeError: \"embedding_backward\" not implemented for 'Long'",
        },
    ],
}

COUNTS_SO_FAR = [[2**24, 0], [0, 0]]
PREDICTED = [0, 0, 0, 1]
ACTUAL = [0, 0, 1, 1]
COUNTS_AFTER = [[2**24 + 2, 1], [0, 1]]


def accumulate(dtype, device):
    if torch.__version__.startswith("0."):
        pytest.skip("needs the accumulate argument of index_put_")
    matrix = torch.tensor(COUNTS_SO_FAR, dtype=dtype, device=device)
    indices = (torch.tensor(PREDICTED, device=device), torch.tensor(ACTUAL, device=device))
    matrix.index_put_(indices, torch.ones(4, dtype=dtype, device=device), accumulate=True)
    return matrix.long().tolist()


def test_long_matrix(device="cpu"):
    """Add Long ones into a Long matrix."""
    assert accumulate(torch.int64, device) == COUNTS_AFTER


def test_workaround_bincount(device="cpu"):
    """Count row * n + column with bincount, and add that."""
    if not hasattr(torch, "bincount"):
        pytest.skip("needs torch.bincount")
    matrix = torch.tensor(COUNTS_SO_FAR, device=device)
    flat = torch.tensor(PREDICTED, device=device) * 2 + torch.tensor(ACTUAL, device=device)
    matrix += torch.bincount(flat, minlength=4).view(2, 2)
    assert matrix.tolist() == COUNTS_AFTER


def test_workaround_float64_matrix(device="cpu"):
    """Keep the matrix in float64."""
    assert accumulate(torch.float64, device) == COUNTS_AFTER


def test_workaround_float32_matrix(device="cpu"):
    """Keep the matrix in float32, as the thread first advises."""
    assert accumulate(torch.float32, device) == COUNTS_AFTER
