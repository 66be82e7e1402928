"""log_prob refuses a value outside the support

Distributions now validate their arguments and samples by default. A value outside the support, such
as a fractional count for a Poisson, used to go through the formula unchecked and now raises.
"""

import torch

CASE = {
    "sources": ["https://github.com/pytorch/pytorch/issues/59228"],
    "change": "deliberate",
    "tags": ["validation"],
    "keywords": ["validate_args", "poisson non integer counts", "log_prob outside support"],
    "signatures": [
        "The value argument must be within the support",
        "Expected value argument (*) to be within the support (*) of the distribution",
    ],
    "cautions": {
        "test_workaround_no_validation": (
            "Invalid values and parameters pass unnoticed, and what comes back for them is not "
            "a log-probability."
        ),
    },
}


def log_prob(count, device, **options):
    poisson = torch.distributions.Poisson(torch.tensor([3.0], device=device), **options)
    return round(poisson.log_prob(torch.tensor([count], device=device)).item(), 3)


def test_fractional_count(device="cpu"):
    """Ask a Poisson for the log-probability of 2.5."""
    assert log_prob(2.5, device) == -1.454


def test_workaround_no_validation(device="cpu"):
    """Pass validate_args=False."""
    assert log_prob(2.5, device, validate_args=False) == -1.454
