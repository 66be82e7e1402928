"""A compiled model saves its weights under _orig_mod

torch.compile returns a wrapper that holds the model as a child named _orig_mod, so every key of
the wrapper's state_dict gains that prefix. A plain model cannot load such a checkpoint, and with
strict=False it loads nothing. The checks only wrap the model: nothing is compiled.
"""

import pytest
import torch

CASE = {
    "sources": [
        "https://github.com/mlfoundations/open_clip/pull/639",
        "https://github.com/huggingface/pytorch-image-models/pull/2003",
    ],
    "change": "limitation",
    "tags": ["checkpoint"],
    "keywords": ["_orig_mod prefix", "load checkpoint of compiled model"],
    "signatures": [
        'Unexpected key(s) in state_dict: "_orig_mod.',
        'Missing key(s) in state_dict: "_orig_mod.',
    ],
}


def model_and_wrapper(device):
    if not hasattr(torch, "compile"):
        pytest.skip("needs torch.compile")
    model = torch.nn.Linear(1, 1, bias=False).to(device)
    torch.nn.init.constant_(model.weight, 7.0)
    return model, torch.compile(model, backend="eager")


def loaded_weight(state, device):
    fresh = torch.nn.Linear(1, 1, bias=False).to(device)
    fresh.load_state_dict(state)
    return fresh.weight.item()


def test_load_into_plain_model(device="cpu"):
    """Load the wrapper's state_dict into a plain model."""
    _, wrapper = model_and_wrapper(device)
    assert loaded_weight(wrapper.state_dict(), device) == 7.0


def test_workaround_save_original(device="cpu"):
    """Save the original model, which shares its weights with the wrapper."""
    model, _ = model_and_wrapper(device)
    assert loaded_weight(model.state_dict(), device) == 7.0


def test_workaround_strip_prefix(device="cpu"):
    """Take the prefix out of an existing checkpoint's keys."""
    _, wrapper = model_and_wrapper(device)
    state = {key.replace("_orig_mod.", ""): value for key, value in wrapper.state_dict().items()}
    assert loaded_weight(state, device) == 7.0
