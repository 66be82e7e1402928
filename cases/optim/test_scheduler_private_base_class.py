"""Built-in schedulers are no longer instances of _LRScheduler

The base class was made public as LRScheduler. The old private name was kept as a subclass of it
rather than an alias, so the built-in schedulers no longer descend from it. An isinstance check
silently turns false, and a training framework then skips or rejects the scheduler.
"""

import torch
from torch.optim import lr_scheduler

CASE = {
    "sources": [
        "https://github.com/pytorch/pytorch/issues/106359",
        "https://github.com/Lightning-AI/pytorch-lightning/issues/15912",
    ],
    "change": "deliberate",
    "tags": ["silent", "scheduler"],
    "keywords": [
        "scheduler never steps",
        "isinstance _LRScheduler false",
        "scheduler not recognised",
        "learning rate does not change",
    ],
    "signatures": [
        "assert 'not a scheduler' == 'scheduler'",
        "The provided lr scheduler `*LR` doesn't follow PyTorch's LRScheduler API",
    ],
}


def classify_step_lr(base):
    optimizer = torch.optim.SGD([torch.zeros(1, requires_grad=True)], lr=0.1)
    scheduler = lr_scheduler.StepLR(optimizer, step_size=10)
    return "scheduler" if isinstance(scheduler, base) else "not a scheduler"


def test_private_base():
    """Check a StepLR against _LRScheduler."""
    verdict = classify_step_lr(lr_scheduler._LRScheduler)
    assert verdict == "scheduler"


def test_workaround_public_base():
    """Check against LRScheduler wherever it exists."""
    base = getattr(lr_scheduler, "LRScheduler", None) or lr_scheduler._LRScheduler
    assert classify_step_lr(base) == "scheduler"
