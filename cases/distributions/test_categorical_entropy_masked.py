"""Categorical entropy is NaN with masked logits

Masking an action with a logit of -inf gives it probability zero. Old releases compute its share of
the entropy as 0 times -inf, which is NaN, and an entropy bonus then spoils the whole loss.
"""

import torch

CASE = {
    "sources": [
        "https://github.com/pytorch/pytorch/issues/40553",
        "https://github.com/pytorch/pytorch/pull/41002",
    ],
    "change": "bug",
    "tags": ["silent", "nan"],
    "keywords": ["entropy nan with action mask", "ppo loss nan invalid actions"],
    "signatures": ["assert nan == 0.693"],
    "cautions": {
        "test_workaround_finite_logit": "-1e9 does not fit in float16: use a smaller number there.",
    },
}


def entropy(masked_logit, device):
    logits = torch.tensor([0.0, 0.0, masked_logit], device=device)
    return round(torch.distributions.Categorical(logits=logits).entropy().item(), 3)


def test_minus_infinity(device="cpu"):
    """Mask one of three actions with -inf."""
    assert entropy(float("-inf"), device) == 0.693


def test_workaround_finite_logit(device="cpu"):
    """Mask with a large finite number."""
    assert entropy(-1e9, device) == 0.693
