"""Stepping the scheduler first skips the first learning rate

Schedulers were once stepped at the top of each epoch, and are now stepped after the optimizer.
Code written for the old order runs its whole schedule one epoch early and never uses the initial
rate. The new order is one epoch late on the oldest releases.
"""

import torch

CASE = {
    "sources": [
        "https://github.com/michuanhaohao/reid-strong-baseline/issues/190",
        "https://github.com/yueatsprograms/uda_release/issues/3",
    ],
    "change": "deliberate",
    "tags": ["silent", "scheduler"],
    "keywords": [
        "learning rate decays one epoch early",
        "first learning rate skipped",
        "scheduler step order",
    ],
    "signatures": [
        "Detected call of `lr_scheduler.step()` before `optimizer.step()`",
        "assert [0.5, 0.25, 0.125] == [1.0, 0.5, 0.25]",
        "assert [1.0, 1.0, 0.5] == [1.0, 0.5, 0.25]",
    ],
}


def sgd():
    return torch.optim.SGD([torch.nn.Parameter(torch.ones(1))], lr=1.0)


def rates_used(scheduler_first):
    optimizer = sgd()
    scheduler = torch.optim.lr_scheduler.StepLR(optimizer, step_size=1, gamma=0.5)
    rates = []
    for _ in range(3):
        if scheduler_first:
            scheduler.step()
        rates.append(optimizer.param_groups[0]["lr"])
        optimizer.step()
        if not scheduler_first:
            scheduler.step()
    return rates


def test_scheduler_first():
    """Call scheduler.step() at the top of each epoch."""
    assert rates_used(scheduler_first=True) == [1.0, 0.5, 0.25]


def test_workaround_optimizer_first():
    """Call scheduler.step() after optimizer.step()."""
    assert rates_used(scheduler_first=False) == [1.0, 0.5, 0.25]
