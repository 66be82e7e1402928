"""scheduler.get_lr() shows the decay twice

Where schedulers can be chained, get_lr() computes the next rate from the optimizer's present one.
Called from outside at a milestone, it applies gamma a second time, so logs show a dip for one
epoch. The rate that training uses is right.
"""

import pytest
import torch

CASE = {
    "sources": ["https://github.com/pytorch/pytorch/issues/20486"],
    "change": "deliberate",
    "tags": ["silent", "scheduler"],
    "keywords": [
        "learning rate drops twice at milestone",
        "multisteplr gamma squared",
        "logged learning rate wrong",
    ],
    "signatures": [
        "To get the last learning rate computed by the scheduler, please use `get_last_lr()`",
        "assert [1.0, 0.5, 1.0] == [1.0, 1.0, 1.0]",
    ],
}


def logged_over_used(read):
    optimizer = torch.optim.SGD([torch.nn.Parameter(torch.ones(1))], lr=1.0)
    scheduler = torch.optim.lr_scheduler.MultiStepLR(optimizer, milestones=[2], gamma=0.5)
    ratios = []
    for _ in range(3):
        optimizer.step()
        scheduler.step()
        ratios.append(read(scheduler) / optimizer.param_groups[0]["lr"])
    return ratios


def test_get_lr():
    """Log scheduler.get_lr() across a milestone."""
    assert logged_over_used(lambda scheduler: scheduler.get_lr()[0]) == [1.0, 1.0, 1.0]


def test_workaround_read_optimizer():
    """Read the rate from the optimizer's param_groups."""
    ratios = logged_over_used(lambda scheduler: scheduler.optimizer.param_groups[0]["lr"])
    assert ratios == [1.0, 1.0, 1.0]


def test_workaround_get_last_lr():
    """Call get_last_lr()."""
    if not hasattr(torch.optim.lr_scheduler.MultiStepLR, "get_last_lr"):
        pytest.skip("needs get_last_lr")
    assert logged_over_used(lambda scheduler: scheduler.get_last_lr()[0]) == [1.0, 1.0, 1.0]
