"""A CUDA tensor handed to NumPy

A NumPy array lives in host memory, and Tensor.numpy() shares memory instead of copying it, so it
refuses a tensor on the GPU. NumPy functions, and libraries built on them, make the same call for
any tensor they are given, which puts the error far from the line that needs mending.
"""

import numpy as np
import pytest
import torch

CASE = {
    "sources": [
        "https://github.com/jcwleo/random-network-distillation-pytorch/pull/14",
        "https://github.com/wengong-jin/hgraph2graph/pull/35",
    ],
    "change": "misuse",
    "tags": ["cuda", "device-mismatch"],
    "keywords": ["gpu tensor to numpy", "plot a cuda tensor", "copy tensor to host memory"],
    "signatures": [
        "can't convert CUDA tensor to numpy",
        "can't convert cuda:* device type tensor to numpy",
    ],
    "reported": [
        {
            "torch": ["1.0.0"],
            "device": "cuda",
            "check": "test_numpy_function",
            "status": "error",
            "message": (
                "TypeError: can't convert CUDA tensor to numpy. Use Tensor.cpu() to copy the"
                " tensor to host memory first."
            ),
            "note": "The thread names no release; its date and traceback fit this one.",
        }
    ],
}


def need_gpu():
    if not torch.cuda.is_available():
        pytest.skip("needs a CUDA device")


def test_numpy_method(device="cuda"):
    """Call .numpy() on the CUDA tensor."""
    need_gpu()
    assert torch.tensor([1.0, 2.0], device=device).numpy().tolist() == [1.0, 2.0]


def test_numpy_function(device="cuda"):
    """Pass CUDA tensors to np.vstack."""
    need_gpu()
    row = torch.tensor([1.0, 2.0], device=device)
    assert np.vstack([row, row]).tolist() == [[1.0, 2.0], [1.0, 2.0]]


def test_workaround_detach_cpu(device="cuda"):
    """Call .detach().cpu().numpy()."""
    need_gpu()
    scores = torch.tensor([1.0, 2.0], device=device, requires_grad=True)
    assert scores.detach().cpu().numpy().tolist() == [1.0, 2.0]
