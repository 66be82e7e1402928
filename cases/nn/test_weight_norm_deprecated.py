"""nn.utils.weight_norm is deprecated

It still works, and warns. nn.utils.parametrizations.weight_norm replaces it and loads its
checkpoints. Code that reads weight_g and weight_v must read parametrizations.weight.original0 and
original1 instead.

The replacement was written because a module with the old one cannot be deep-copied: that is
weight-norm-deepcopy.
"""

import pytest
import torch
from torch import nn

CASE = {
    "sources": [
        "https://github.com/pytorch/pytorch/pull/103001",
        "https://github.com/speechbrain/speechbrain/issues/3074",
    ],
    "change": "deliberate",
    "tags": ["deprecation"],
    "keywords": ["weight_norm deprecated"],
    "apis": ["torch.nn.utils.weight_norm"],
    "signatures": ["torch.nn.utils.weight_norm*is deprecated in favor of"],
    "cautions": {
        "test_workaround_parametrization": (
            "Saves its weights under other state_dict keys, which older releases cannot load."
        ),
    },
}


def need_parametrization():
    if not hasattr(getattr(nn.utils, "parametrizations", None), "weight_norm"):
        pytest.skip("needs nn.utils.parametrizations.weight_norm")


def linear(device):
    layer = nn.Linear(2, 1, bias=False).to(device)
    layer.weight.data.copy_(torch.tensor([[3.0, 4.0]]))
    return layer


def output_of(model, device):
    return round(model(torch.ones(1, 2, device=device)).item(), 3)


def test_weight_norm(device="cpu"):
    """Wrap a layer in nn.utils.weight_norm."""
    layer = linear(device)
    layer = nn.utils.weight_norm(layer)  # show
    assert output_of(layer, device) == 7.0


def test_workaround_parametrization(device="cpu"):
    """Use nn.utils.parametrizations.weight_norm."""
    need_parametrization()
    layer = linear(device)
    layer = nn.utils.parametrizations.weight_norm(layer)  # show
    assert output_of(layer, device) == 7.0
    old_checkpoint = {"weight_g": torch.tensor([[10.0]]), "weight_v": torch.tensor([[3.0, 4.0]])}
    layer.load_state_dict(old_checkpoint)
    assert output_of(layer, device) == 14.0
