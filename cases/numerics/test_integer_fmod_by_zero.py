"""Integer fmod by zero kills the process

The CPU kernel divided by each element without checking it. An integer division by zero is a
hardware trap, so one zero in the divisor ended the interpreter with "Floating point exception" and
no traceback. Later releases raise an exception that can be caught.
"""

import pytest
import torch

CASE = {
    "sources": ["https://github.com/pytorch/pytorch/issues/32699"],
    "change": "bug",
    "tags": ["crash", "division"],
    "keywords": [
        "floating point exception core dumped",
        "fmod by zero",
        "integer modulo zero crash",
    ],
    "signatures": ["killed by SIGFPE"],
}


def operands(device):
    return torch.tensor([9, 14], device=device), torch.tensor([4, 0], device=device)


def test_zero_divisor():
    """Call fmod with a zero in the divisor, and expect an exception."""
    steps, periods = operands("cpu")
    with pytest.raises((RuntimeError, ZeroDivisionError), match="ZeroDivision"):
        steps.fmod(periods)


def test_workaround_replace_zeros(device="cpu"):
    """Replace zero divisors with 1 first, which makes their remainder 0."""
    steps, periods = operands(device)
    assert steps.fmod(periods.masked_fill(periods == 0, 1)).tolist() == [1, 0]
