"""Two optimizers share their state after load_state_dict

Optimizer.state_dict() returns the live tensors. load_state_dict used to copy them deeply, and now
keeps them as they are to save memory. Passing state from one optimizer to another in the same
process therefore leaves both with one momentum buffer, and a step of either changes the other.
Going through a file is safe.
"""

import copy

import torch

CASE = {
    "sources": [
        "https://github.com/pytorch/pytorch/issues/196083",
        "https://github.com/pytorch/pytorch/pull/106082",
    ],
    "change": "deliberate",
    "tags": ["silent"],
    "keywords": [
        "optimizer state changes by itself",
        "copied optimizer shares momentum",
        "in-memory checkpoint modified",
    ],
    "signatures": ["assert {'momentum': 1.5} == {'momentum': 1.0}"],
}


def sgd(device):
    weight = torch.nn.Parameter(torch.ones(1, device=device))
    weight.grad = torch.ones_like(weight)
    return weight, torch.optim.SGD([weight], lr=0.25, momentum=0.5)


def momentum_of_idle_copy(hand_over, device):
    _, original = sgd(device)
    original.step()
    weight, idle = sgd(device)
    idle.load_state_dict(hand_over(original.state_dict()))
    original.step()
    return {"momentum": idle.state[weight]["momentum_buffer"].item()}


def test_direct_load(device="cpu"):
    """Load one optimizer's state into another, then step the first."""
    assert momentum_of_idle_copy(lambda state: state, device) == {"momentum": 1.0}


def test_workaround_deepcopy(device="cpu"):
    """Deep-copy the state before loading it."""
    assert momentum_of_idle_copy(copy.deepcopy, device) == {"momentum": 1.0}
