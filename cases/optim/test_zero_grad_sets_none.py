"""zero_grad sets gradients to None, so idle parameters stop moving

zero_grad() used to fill gradients with zeros, and now drops them by default. An optimizer skips a
parameter whose gradient is None. One that gets no gradient in a step therefore no longer moves with
its momentum, and training silently takes another path.
"""

import inspect

import torch

CASE = {
    "sources": ["https://github.com/pytorch/pytorch/pull/92731"],
    "change": "deliberate",
    "tags": ["silent", "default-changed"],
    "keywords": [
        "grad is none after zero_grad",
        "set_to_none",
        "training results changed after upgrade",
        "momentum not applied to unused parameters",
    ],
    "apis": ["torch.optim.Optimizer.zero_grad"],
    "signatures": ["assert 0.5 == 0.25"],
}


def after_one_step(device):
    weight = torch.ones(1, device=device, requires_grad=True)
    optimizer = torch.optim.SGD([weight], lr=0.5, momentum=0.5)
    weight.sum().backward()
    optimizer.step()
    return weight, optimizer


def test_idle_step(device="cpu"):
    """Call zero_grad(), then step with no new gradient."""
    weight, optimizer = after_one_step(device)
    optimizer.zero_grad()
    optimizer.step()
    assert weight.item() == 0.25


def test_workaround_keep_zeros(device="cpu"):
    """Pass set_to_none=False wherever the argument exists."""
    weight, optimizer = after_one_step(device)
    if "set_to_none" in inspect.signature(optimizer.zero_grad).parameters:
        optimizer.zero_grad(set_to_none=False)
    else:
        optimizer.zero_grad()
    optimizer.step()
    assert weight.item() == 0.25
