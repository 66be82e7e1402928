"""Adam refuses its own checkpoint on CUDA

Adam's step count became a tensor that is meant to stay on the CPU unless the optimizer is
capturable. One release asserted this, while load_state_dict still moved the count to the
parameter's device. Training from scratch worked there, and the first step after resuming failed.
"""

import pytest
import torch

CASE = {
    "sources": [
        "https://github.com/pytorch/pytorch/issues/80809",
        "https://github.com/thu-ml/tianshou/issues/681",
        "https://github.com/yenchenlin/nerf-pytorch/issues/72",
    ],
    "change": "bug",
    "tags": ["cuda", "device-mismatch", "checkpoint"],
    "keywords": ["cannot resume training adam", "capturable false state_steps"],
    "signatures": ["If capturable=False, state_steps should not be CUDA tensors"],
    "reported": [
        {
            "torch": ["1.11.0"],
            "device": "cuda",
            "check": "test_step_after_resume",
            "status": "ok",
        },
        {
            "torch": ["1.12.0"],
            "device": "cuda",
            "check": "test_step_after_resume",
            "status": "error",
            "message": (
                "AssertionError: If capturable=False, state_steps should not be CUDA tensors."
            ),
        },
    ],
}


def need_gpu():
    if not torch.cuda.is_available():
        pytest.skip("needs a CUDA device")


def adam(device):
    weight = torch.nn.Parameter(torch.ones(2, device=device))
    weight.grad = torch.ones_like(weight)
    return weight, torch.optim.Adam([weight], lr=0.25)


def resume(device):
    _, earlier = adam(device)
    earlier.step()
    weight, optimizer = adam(device)
    optimizer.load_state_dict(earlier.state_dict())
    return weight, optimizer


def test_step_after_resume(device="cuda"):
    """Load Adam's state and take a step."""
    need_gpu()
    weight, optimizer = resume(device)
    optimizer.step()
    assert [round(value, 3) for value in weight.tolist()] == [0.75, 0.75]


def test_workaround_step_count_on_cpu(device="cuda"):
    """Move each step count back to the CPU after loading."""
    need_gpu()
    weight, optimizer = resume(device)
    for state in optimizer.state.values():
        if torch.is_tensor(state["step"]):
            state["step"] = state["step"].cpu()
    optimizer.step()
    assert [round(value, 3) for value in weight.tolist()] == [0.75, 0.75]
