"""TransformerEncoderLayer fails on a 2-D src_mask at inference

In eval mode and without gradients, the layer switches to a fused fast path. At first that path
expected a mask with one row for each sample, so the usual square attention mask failed its size
check. The same model works while training.
"""

import inspect

import pytest
import torch

CASE = {
    "sources": ["https://github.com/pytorch/pytorch/issues/81129"],
    "change": "bug",
    "tags": ["regression", "fast-path"],
    "keywords": [
        "transformer fails only in eval",
        "causal mask no_grad error",
        "better transformer src_mask",
    ],
    "signatures": ["Expected attn_mask->sizes()[0] == batch_size to be true"],
    "cautions": {
        "test_workaround_train_mode": (
            "Right only if every dropout is 0, since training mode turns dropout on."
        ),
        "test_workaround_keep_gradients": (
            "Records the graph, which costs the memory that no_grad would save."
        ),
    },
}


def setup_layer(device):
    layer_type = getattr(torch.nn, "TransformerEncoderLayer", None)
    if not layer_type or "batch_first" not in inspect.signature(layer_type.__init__).parameters:
        pytest.skip("needs TransformerEncoderLayer with batch_first")
    layer = layer_type(8, 2, dim_feedforward=16, dropout=0.0, batch_first=True).to(device)
    future = torch.ones(5, 5, device=device).triu(1) > 0
    return layer, torch.ones(3, 5, 8, device=device), future


def assert_encoded(output):
    # Every token is the same, so whatever the weights, every position must encode alike.
    assert tuple(output.shape) == (3, 5, 8)
    positions_agree = (output - output[0, 0]).abs().max().item() < 1e-3
    assert positions_agree


def test_eval_without_gradients(device="cpu"):
    """Pass a causal mask in eval mode under no_grad."""
    layer, tokens, future = setup_layer(device)
    with torch.no_grad():
        assert_encoded(layer.eval()(tokens, src_mask=future))


def test_workaround_keep_gradients(device="cpu"):
    """Leave gradients on, which avoids the fast path, and detach the result."""
    layer, tokens, future = setup_layer(device)
    assert_encoded(layer.eval()(tokens, src_mask=future).detach())


def test_workaround_train_mode(device="cpu"):
    """Stay in training mode, with dropout at 0."""
    layer, tokens, future = setup_layer(device)
    with torch.no_grad():
        assert_encoded(layer.train()(tokens, src_mask=future))
