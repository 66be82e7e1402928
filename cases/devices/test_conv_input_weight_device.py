"""A convolution whose input and weight are on different devices

A module and its batch are moved separately, and torch moves neither to meet the other. The message
speaks of types, but torch.cuda.FloatTensor and torch.FloatTensor differ only in their device.
Layers kept in a plain list are a hidden cause: .to() does not reach them.
"""

import pytest
import torch

CASE = {
    "sources": [
        "https://github.com/mlcommons/inference/issues/95",
        "https://github.com/sksq96/pytorch-summary/issues/16",
    ],
    "change": "misuse",
    "tags": ["cuda", "device-mismatch"],
    "keywords": [
        "model on gpu input on cpu",
        "forgot to move model to cuda",
        "layers in a list stay on cpu",
    ],
    "signatures": [
        "Input type (torch.FloatTensor) and weight type (torch.cuda.*Tensor) should be the same",
        "Input type (torch.cuda.*Tensor) and weight type (torch.FloatTensor) should be the same",
        "Input type (torch.cuda.HalfTensor) and weight type (torch.HalfTensor) should be the same",
        "Expected all tensors to be on the same device*in method wrapper*slow_conv2d_forward",
        "Expected all tensors to be on the same device*in method wrapper*cudnn_convolution",
    ],
    "reported": [
        {
            "torch": ["1.0.0", "1.0.1"],
            "device": "cuda",
            "check": "test_input_left_on_cpu",
            "status": "error",
            "message": (
                "RuntimeError: Input type (torch.FloatTensor) and weight type"
                " (torch.cuda.FloatTensor) should be the same"
            ),
            "note": "The thread names no release; its date and traceback fit these.",
        }
    ],
}


def need_gpu():
    if not torch.cuda.is_available():
        pytest.skip("needs a CUDA device")


def convolution():
    layer = torch.nn.Conv2d(1, 1, 3, bias=False)
    torch.nn.init.constant_(layer.weight, 1.0)
    return layer


def sums(layer, images):
    return [round(value, 2) for value in layer(images).view(-1).tolist()]


def test_input_left_on_cpu(device="cuda"):
    """Move the model and not the batch."""
    need_gpu()
    assert sums(convolution().to(device), torch.ones(2, 1, 3, 3)) == [9.0, 9.0]


def test_layer_in_plain_list(device="cuda"):
    """Keep the layer in a Python list, which model.to() skips."""
    need_gpu()
    model = torch.nn.Module()
    model.layers = [convolution()]
    model.to(device)
    assert sums(model.layers[0], torch.ones(2, 1, 3, 3, device=device)) == [9.0, 9.0]


def test_workaround_move_input(device="cuda"):
    """Move the batch to the weight's device, and keep the result of .to()."""
    need_gpu()
    layer = convolution().to(device)
    images = torch.ones(2, 1, 3, 3).to(layer.weight.device)
    assert sums(layer, images) == [9.0, 9.0]


def test_workaround_module_list(device="cuda"):
    """Keep layers in an nn.ModuleList, then move the model."""
    need_gpu()
    model = torch.nn.Module()
    model.layers = torch.nn.ModuleList([convolution()])
    model.to(device)
    assert sums(model.layers[0], torch.ones(2, 1, 3, 3, device=device)) == [9.0, 9.0]
