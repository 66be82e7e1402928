"""A module with weight_norm cannot be deep-copied

nn.utils.weight_norm stores the computed weight on the module as an ordinary tensor with a history,
and deepcopy refuses any tensor that is not a leaf. EMA copies and target networks fail on it, as
they do on any activation kept as an attribute. The parametrization that replaces it computes the
weight on demand.
"""

import copy

import pytest
import torch

CASE = {
    "sources": [
        "https://github.com/pytorch/pytorch/issues/28594",
        "https://github.com/pytorch/pytorch/issues/102981",
    ],
    "change": "limitation",
    "tags": ["deprecation"],
    "keywords": ["deepcopy model fails", "ema copy weight norm", "weight_norm deprecated"],
    "apis": ["torch.nn.utils.weight_norm"],
    "signatures": [
        "Only Tensors created explicitly by the user (graph leaves) support the deepcopy protocol",
        "torch.nn.utils.weight_norm*is deprecated in favor of",
    ],
    "cautions": {
        "test_workaround_parametrization": (
            "Saves its weights under other state_dict keys, which older releases cannot load."
        ),
    },
}


def linear(device):
    layer = torch.nn.Linear(2, 1, bias=False).to(device)
    layer.weight.data.copy_(torch.tensor([[3.0, 4.0]]))
    return layer


def output_of_copy(layer, device):
    return round(copy.deepcopy(layer)(torch.ones(1, 2, device=device)).item(), 3)


def test_deepcopy(device="cpu"):
    """Deep-copy a layer wrapped in nn.utils.weight_norm."""
    assert output_of_copy(torch.nn.utils.weight_norm(linear(device)), device) == 7.0


def test_workaround_detach_weight(device="cpu"):
    """Detach the computed weight first; the next forward pass rebuilds it."""
    layer = torch.nn.utils.weight_norm(linear(device))
    layer.weight = layer.weight.detach()
    assert output_of_copy(layer, device) == 7.0


def test_workaround_parametrization(device="cpu"):
    """Use nn.utils.parametrizations.weight_norm."""
    if not hasattr(getattr(torch.nn.utils, "parametrizations", None), "weight_norm"):
        pytest.skip("needs nn.utils.parametrizations.weight_norm")
    layer = torch.nn.utils.parametrizations.weight_norm(linear(device))
    assert output_of_copy(layer, device) == 7.0
