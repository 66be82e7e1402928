"""The gradient of std is NaN for a constant input

The standard deviation is a square root, whose slope at zero is infinite. When all values are
equal, older releases multiply that by zero and return NaN, which then spreads to every weight.
Adding an epsilon after std() does not help. Later releases define the gradient there as zero.
"""

import torch

CASE = {
    "sources": ["https://github.com/pytorch/pytorch/issues/4320"],
    "change": "bug",
    "tags": ["silent", "nan"],
    "keywords": [
        "std nan gradient",
        "loss becomes nan after normalising",
        "zero variance backward",
    ],
    "signatures": [
        "assert [nan, nan] == [0.0, 0.0]",
        "Function 'StdBackward*' returned nan values",
    ],
    "cautions": {
        "test_workaround_epsilon_inside": (
            "Raises the result slightly: it is never below the square root of the epsilon."
        ),
    },
}


def gradient(spread, device):
    values = torch.tensor([2.0, 2.0], device=device, requires_grad=True)
    spread(values).backward()
    return values.grad.tolist()


def test_constant_input(device="cpu"):
    """Backpropagate through std() + eps of equal values."""
    assert gradient(lambda values: values.std() + 1e-8, device) == [0.0, 0.0]


def test_workaround_epsilon_inside(device="cpu"):
    """Add the epsilon to the variance, before the square root."""
    assert gradient(lambda values: (values.var() + 1e-8).sqrt(), device) == [0.0, 0.0]
