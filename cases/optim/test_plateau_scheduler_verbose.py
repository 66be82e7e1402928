"""ReduceLROnPlateau no longer takes verbose

verbose=True made a scheduler print each change of the learning rate. The argument was deprecated
and then removed. Nothing else depends on it, and the rate can be read from the optimizer.
"""

import torch

CASE = {
    "sources": ["https://github.com/opengeos/geoai/issues/182"],
    "change": "deliberate",
    "tags": ["removed", "scheduler"],
    "keywords": ["scheduler verbose", "reducelronplateau verbose", "print learning rate"],
    "signatures": [
        "ReduceLROnPlateau.__init__() got an unexpected keyword argument 'verbose'",
        "The verbose parameter is deprecated. Please use get_last_lr()",
    ],
}


def rate_after_plateau(**options):
    optimizer = torch.optim.SGD([torch.zeros(1, requires_grad=True)], lr=0.5)
    scheduler = torch.optim.lr_scheduler.ReduceLROnPlateau(
        optimizer, factor=0.5, patience=0, **options
    )
    scheduler.step(1.0)
    scheduler.step(1.0)
    return optimizer.param_groups[0]["lr"]


def test_verbose():
    """Pass verbose=True."""
    assert rate_after_plateau(verbose=True) == 0.25


def test_workaround_drop_argument():
    """Drop the argument, and read the rate from optimizer.param_groups."""
    assert rate_after_plateau() == 0.25
