"""A CPU tensor indexed with CUDA indices

Older releases copied the indices to the indexed tensor's device without a word, so code could look
up a CPU table, such as a noise schedule or anchor list, with indices computed on the GPU. Later
ones accept indices only from the CPU or from the tensor's own device.
"""

import pytest
import torch

CASE = {
    "sources": [
        "https://github.com/alibaba/graphlearn-for-pytorch/issues/9",
        "https://github.com/CompVis/latent-diffusion/pull/282",
    ],
    "change": "deliberate",
    "tags": ["cuda", "device-mismatch"],
    "keywords": ["gpu indices cpu tensor", "diffusion timestep lookup", "yolo loss indices device"],
    "signatures": ["indices should be either on cpu or on the same device as the indexed tensor"],
    "reported": [
        {
            "torch": ["1.13.0"],
            "device": "cuda",
            "check": "test_cuda_indices",
            "status": "error",
            "message": (
                "RuntimeError: indices should be either on cpu or on the same device as the"
                " indexed tensor (cpu)"
            ),
            "note": "The thread gives this as the first release affected.",
        }
    ],
}


def need_gpu():
    if not torch.cuda.is_available():
        pytest.skip("needs a CUDA device")


def table_and_steps(device):
    return torch.tensor([0.5, 1.5, 2.5]), torch.tensor([2, 0], device=device)


def test_cuda_indices(device="cuda"):
    """Index the CPU table with a CUDA Long tensor."""
    need_gpu()
    table, steps = table_and_steps(device)
    assert table[steps].tolist() == [2.5, 0.5]


def test_cuda_mask(device="cuda"):
    """Index the CPU table with a CUDA mask."""
    need_gpu()
    table, _ = table_and_steps(device)
    assert table[table.to(device) > 1].tolist() == [1.5, 2.5]


def test_workaround_move_indices(device="cuda"):
    """Move the indices to the table's device."""
    need_gpu()
    table, steps = table_and_steps(device)
    assert table[steps.to(table.device)].tolist() == [2.5, 0.5]


def test_workaround_move_table(device="cuda"):
    """Move the table first, and index it there."""
    need_gpu()
    table, steps = table_and_steps(device)
    assert table.to(steps.device)[steps].tolist() == [2.5, 0.5]
