"""A comparison written into a Byte tensor

Comparisons returned uint8 before torch had bool, so older code and C++ extensions (at::gt_out)
give them a Byte tensor as out=. Since the move to bool that has been deprecated, refused, computed
wrongly without a word, and tripped an internal assertion, before working again. The message says
"lt" for gt too. Selecting with the Byte mask afterwards is a separate, deliberate break.
"""

import pytest
import torch

CASE = {
    "sources": ["https://github.com/Duankaiwen/CenterNet/issues/120"],
    "change": "bug",
    "tags": ["silent", "bool", "extension"],
    "keywords": ["corner pooling", "gt_out", "uint8 mask", "comparison always false"],
    "signatures": [
        "The output tensor of lt must be a bool, but was Byte",
        "!needs_dynamic_casting<func_t>::check(iter) INTERNAL ASSERT FAILED",
        "masked_select: expected BoolTensor for mask",
        "assert [0, 0] == [1, 0]",
        "assert [0, 0] == [0, 1]",
        "assert [] == [1.0]",
        "Expected object of scalar type Byte but got scalar type Bool for argument #0 'result'",
    ],
    "reported": [
        {
            "torch": ["1.3.1"],
            "device": "cuda",
            "check": "test_gt_into_byte",
            "status": "error",
            "message": "RuntimeError: The output tensor of lt must be a bool, but was Byte",
        },
    ],
}


def operands(device):
    return torch.tensor([1.0, 3.0], device=device), torch.tensor([2.0, 2.0], device=device)


def test_lt_into_byte(device="cpu"):
    """Call torch.lt with a uint8 out=."""
    a, b = operands(device)
    mask = torch.zeros(2, dtype=torch.uint8, device=device)
    torch.lt(a, b, out=mask)
    assert mask.tolist() == [1, 0]


def test_gt_into_byte(device="cpu"):
    """Call torch.gt with a uint8 out=, as the extension does."""
    a, b = operands(device)
    mask = torch.zeros(2, dtype=torch.uint8, device=device)
    torch.gt(a, b, out=mask)
    assert mask.tolist() == [0, 1]


def test_select_with_byte_mask(device="cpu"):
    """Then call masked_select with that mask."""
    a, b = operands(device)
    mask = torch.zeros(2, dtype=torch.uint8, device=device)
    torch.lt(a, b, out=mask)
    assert a.masked_select(mask).tolist() == [1.0]


def test_workaround_comparison_dtype(device="cpu"):
    """Give the output whichever dtype a < b returns."""
    a, b = operands(device)
    mask = torch.zeros(2, dtype=(a < b).dtype, device=device)
    torch.lt(a, b, out=mask)
    assert a.masked_select(mask).tolist() == [1.0]


def test_workaround_bool_output(device="cpu"):
    """Use a bool output."""
    if not hasattr(torch, "bool"):
        pytest.skip("needs torch.bool")
    a, b = operands(device)
    mask = torch.zeros(2, dtype=torch.bool, device=device)
    torch.lt(a, b, out=mask)
    assert a.masked_select(mask).tolist() == [1.0]
