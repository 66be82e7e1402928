"""Attention gives NaN for a fully masked row

A query that may attend to nothing, such as a padding token, has only -inf scores, and their softmax
is 0 / 0. scaled_dot_product_attention used to return NaN for that row, which then spreads through
the model. It now returns zeros.
"""

import pytest
import torch
import torch.nn.functional as F

CASE = {
    "sources": ["https://github.com/pytorch/pytorch/pull/133882"],
    "change": "bug",
    "tags": ["silent", "nan", "attention"],
    "keywords": [
        "attention output nan",
        "sdpa nan",
        "scaled_dot_product_attention nan",
        "nan with left padding",
        "fully masked row",
        "attention mask all false",
    ],
    "signatures": ["assert [nan, 1.0] == [0.0, 1.0]"],
}


def tokens_and_mask(device):
    if not hasattr(F, "scaled_dot_product_attention"):
        pytest.skip("needs scaled_dot_product_attention")
    allowed = torch.tensor([[False, False], [True, True]], device=device)
    return torch.ones(1, 1, 2, 8, device=device), allowed


def first_feature(output):
    return [round(value, 3) for value in output[0, 0, :, 0].tolist()]


def test_masked_row(device="cpu"):
    """Pass a mask whose first row allows nothing."""
    x, allowed = tokens_and_mask(device)
    output = F.scaled_dot_product_attention(x, x, x, attn_mask=allowed)
    assert first_feature(output) == [0.0, 1.0]


def test_workaround_open_then_zero(device="cpu"):
    """Let such rows attend to everything, and zero their output."""
    x, allowed = tokens_and_mask(device)
    empty = ~allowed.any(dim=-1, keepdim=True)
    output = F.scaled_dot_product_attention(x, x, x, attn_mask=allowed | empty)
    assert first_feature(output.masked_fill(empty, 0.0)) == [0.0, 1.0]
