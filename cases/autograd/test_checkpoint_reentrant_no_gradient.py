"""Activation checkpointing drops the gradients of its weights

The default, reentrant form of checkpoint() joins the graph only through its tensor arguments. If
none of them requires a gradient, as with raw inputs or a frozen embedding, the weights inside the
block get none and never train. Only a warning says so. Later releases also warn whenever
use_reentrant is left out.
"""

import pytest
import torch

CASE = {
    "sources": [
        "https://github.com/mlfoundations/open_clip/issues/573",
        "https://github.com/pytorch/pytorch/pull/100551",
    ],
    "change": "limitation",
    "tags": ["silent"],
    "keywords": [
        "gradient checkpointing weights not updating",
        "lora gradients none with checkpointing",
        "use_reentrant warning",
    ],
    "signatures": [
        "None of the inputs have requires_grad=True. Gradients will be None",
        "please pass in use_reentrant=True or use_reentrant=False explicitly",
        "the use_reentrant parameter should be passed explicitly",
        "assert None == [[2.0, 3.0]]",
    ],
}

RELEASE = tuple(int(part) for part in torch.__version__.split(".")[:2])


def block_gradient(inputs, **options):
    from torch.utils.checkpoint import checkpoint

    block = torch.nn.Linear(2, 1, bias=False).to(inputs.device)
    head = torch.ones(1, device=inputs.device, requires_grad=True)
    (checkpoint(block, inputs, **options) * head).sum().backward()
    return None if block.weight.grad is None else block.weight.grad.tolist()


def test_input_without_gradient(device="cpu"):
    """Checkpoint a block whose input needs no gradient."""
    assert block_gradient(torch.tensor([[2.0, 3.0]], device=device)) == [[2.0, 3.0]]


def test_workaround_input_requires_grad(device="cpu"):
    """Make the input require a gradient."""
    inputs = torch.tensor([[2.0, 3.0]], device=device).requires_grad_()
    assert block_gradient(inputs) == [[2.0, 3.0]]


def test_workaround_not_reentrant(device="cpu"):
    """Pass use_reentrant=False."""
    if RELEASE < (1, 11):
        pytest.skip("needs the use_reentrant argument")
    inputs = torch.tensor([[2.0, 3.0]], device=device)
    assert block_gradient(inputs, use_reentrant=False) == [[2.0, 3.0]]
