"""A DataParallel checkpoint has module. before every key

DataParallel and DistributedDataParallel hold the model as a child named module, so the wrapper's
state_dict prefixes every key with it. An unwrapped model finds none of its own keys there. Passing
strict=False hides the error and loads nothing.
"""

import torch

CASE = {
    "sources": [
        "https://github.com/pytorch/pytorch/issues/9176",
        "https://github.com/mks0601/3DMPPE_POSENET_RELEASE/issues/41",
    ],
    "change": "misuse",
    "tags": ["silent", "checkpoint"],
    "keywords": [
        "module. prefix in state_dict",
        "multi gpu checkpoint on one gpu",
        "strict=False loads nothing",
    ],
    "signatures": [
        'Unexpected key(s) in state_dict: "module.',
        'unexpected key "module.*" in state_dict',
        "assert -1.0 == 7.0",
    ],
}


def wrapped_model(device):
    model = torch.nn.Linear(1, 1, bias=False).to(device)
    torch.nn.init.constant_(model.weight, 7.0)
    return torch.nn.DataParallel(model)


def loaded_weight(state, device, strict=True):
    fresh = torch.nn.Linear(1, 1, bias=False).to(device)
    torch.nn.init.constant_(fresh.weight, -1.0)
    fresh.load_state_dict(state, strict=strict)
    return fresh.weight.item()


def test_load_into_plain_model(device="cpu"):
    """Load the wrapper's state_dict into a plain model."""
    assert loaded_weight(wrapped_model(device).state_dict(), device) == 7.0


def test_load_not_strict(device="cpu"):
    """Silence the error with strict=False."""
    assert loaded_weight(wrapped_model(device).state_dict(), device, strict=False) == 7.0


def test_workaround_save_inner_module(device="cpu"):
    """Save wrapper.module.state_dict()."""
    assert loaded_weight(wrapped_model(device).module.state_dict(), device) == 7.0


def test_workaround_strip_prefix(device="cpu"):
    """Take the prefix off an existing checkpoint's keys."""
    saved = wrapped_model(device).state_dict()
    state = {key.replace("module.", "", 1): value for key, value in saved.items()}
    assert loaded_weight(state, device) == 7.0
