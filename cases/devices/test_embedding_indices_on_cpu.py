"""Token ids and their Embedding on different devices

An Embedding looks its rows up with index_select, which wants the ids on the weight's device,
although indexing with brackets takes CPU indices. Ids fresh from a tokenizer are on the CPU, so
the first layer of a model on the GPU refuses them.
"""

import pytest
import torch

CASE = {
    "sources": [
        "https://github.com/KyleGoyette/nnRNN/issues/4",
        "https://github.com/anhaidgroup/deepmatcher/issues/20",
        "https://github.com/dotnet/TorchSharp/issues/639",
    ],
    "change": "misuse",
    "tags": ["cuda", "device-mismatch"],
    "keywords": ["input_ids on cpu", "tokenizer output not moved to gpu", "embedding wrong device"],
    "signatures": [
        "Expected object of backend CUDA but got backend CPU for argument #* 'index'",
        "Expected object of backend CPU but got backend CUDA for argument #* 'index'",
        "Expected object of device type * but got device type * in call to _th_index_select",
        "Input, output and indices must be on the current device",
        "Expected all tensors to be on the same device*in method wrapper*index_select",
    ],
    "reported": [
        {
            "torch": ["1.0.1"],
            "device": "cuda",
            "check": "test_model_left_on_cpu",
            "status": "error",
            "message": (
                "RuntimeError: Expected object of backend CPU but got backend CUDA for"
                " argument #3 'index'"
            ),
        }
    ],
}


def need_gpu():
    if not torch.cuda.is_available():
        pytest.skip("needs a CUDA device")


def embedding(device):
    return torch.nn.Embedding.from_pretrained(torch.tensor([[0.5], [1.5], [2.5]])).to(device)


def test_ids_left_on_cpu(device="cuda"):
    """Move the model and not the ids."""
    need_gpu()
    assert embedding(device)(torch.tensor([2, 0])).tolist() == [[2.5], [0.5]]


def test_model_left_on_cpu(device="cuda"):
    """Move the ids and not the model."""
    need_gpu()
    assert embedding("cpu")(torch.tensor([2, 0], device=device)).tolist() == [[2.5], [0.5]]


def test_workaround_move_ids(device="cuda"):
    """Move the ids to the weight's device."""
    need_gpu()
    layer = embedding(device)
    assert layer(torch.tensor([2, 0]).to(layer.weight.device)).tolist() == [[2.5], [0.5]]
