"""A no_grad forward inside autocast cuts the gradient of the next one

autocast casts each weight once and caches the copy until the block ends. A copy first made under
no_grad had no link to its weight, and a later forward pass in the same block reused it. The weight
then silently gets no gradient, or backward() finds nothing that requires grad.
"""

import pytest
import torch

CASE = {
    "sources": ["https://github.com/pytorch/pytorch/pull/165068"],
    "change": "bug",
    "tags": ["silent", "autocast"],
    "keywords": [
        "autocast no gradient",
        "mixed precision grad is none",
        "no_grad inside autocast",
        "weights not updating with amp",
    ],
    "signatures": ["assert None == [[1.0, 2.0]]"],
}


def setup_layer(device):
    if not hasattr(torch, "autocast"):
        pytest.skip("needs torch.autocast")
    layer = torch.nn.Linear(2, 1).to(device)
    # Not a leaf, like the output of an earlier layer, so that autocast does not cache it too.
    return layer, torch.tensor([[1.0, 2.0]], device=device, requires_grad=True).clone()


def weight_gradient(layer, output):
    output.float().sum().backward()
    return None if layer.weight.grad is None else layer.weight.grad.tolist()


def test_no_grad_first(device="cpu"):
    """Run the layer under no_grad, then again, in one autocast block."""
    layer, x = setup_layer(device)
    with torch.autocast(x.device.type, dtype=torch.bfloat16):
        with torch.no_grad():
            layer(x)
        output = layer(x)
    assert weight_gradient(layer, output) == [[1.0, 2.0]]


def test_workaround_clear_cache(device="cpu"):
    """Call torch.clear_autocast_cache() after the no_grad part."""
    layer, x = setup_layer(device)
    with torch.autocast(x.device.type, dtype=torch.bfloat16):
        with torch.no_grad():
            layer(x)
        torch.clear_autocast_cache()
        output = layer(x)
    assert weight_gradient(layer, output) == [[1.0, 2.0]]


def test_workaround_separate_blocks(device="cpu"):
    """Give each forward pass its own autocast block."""
    layer, x = setup_layer(device)
    with torch.no_grad(), torch.autocast(x.device.type, dtype=torch.bfloat16):
        layer(x)
    with torch.autocast(x.device.type, dtype=torch.bfloat16):
        output = layer(x)
    assert weight_gradient(layer, output) == [[1.0, 2.0]]
