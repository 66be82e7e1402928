"""CPU and CUDA tensors mixed in a GRU decoder

One report with three faults. Tensor.cuda() returns a copy and moves nothing in place, so a state
whose result is dropped stays on the CPU and meets a CUDA GRUCell. A CUDA Long tensor is then
compared with a 0-dim CPU one, which old releases refuse. Last, loss.data[0] indexes a 0-dim
tensor. The meta checks show the first fault without a GPU, and say nothing about CUDA.
"""

import pytest
import torch

CASE = {
    "sources": ["https://github.com/awni/speech/issues/37"],
    "change": "misuse",
    "tags": ["cuda", "device-mismatch"],
    "keywords": ["hidden state on cpu", "grucell", "loss.data[0]"],
    "signatures": [
        "Expected object of type torch.FloatTensor but found type torch.cuda.FloatTensor"
        " for argument #2 'mat2'",
        "Expected object of type torch.cuda.LongTensor but found type torch.LongTensor"
        " for argument #2 'other'",
        "Expected all tensors to be on the same device",
        "Tensor on device * is not on the expected device",
        "invalid index of a 0-dim tensor",
    ],
    "cautions": {
        "test_workaround_cuda_default_type": (
            "Changes every later tensor in the process, and Long tensors stay on the CPU: "
            "in the thread it only trades the first error for the second."
        ),
    },
    "reported": [
        {
            "torch": ["0.4.1"],
            "device": "cuda",
            "check": "test_state_left_on_cpu",
            "status": "error",
            "message": "RuntimeError: Expected object of type torch.FloatTensor but found type"
            " torch.cuda.FloatTensor for argument #2 'mat2'",
            "note": "With CUDA 9.0.",
        },
        {
            "torch": ["0.4.1"],
            "device": "cuda",
            "check": "test_compare_with_cpu_scalar",
            "status": "error",
            "message": "RuntimeError: Expected object of type torch.cuda.LongTensor but found type"
            " torch.LongTensor for argument #2 'other'",
            "note": "With CUDA 9.0.",
        },
    ],
}


def need(device):
    try:
        torch.zeros(1, device=device)
    except (AssertionError, RuntimeError, TypeError):
        pytest.skip("needs the {} device".format(device))


def step(state, device):
    cell = torch.nn.GRUCell(3, 2).to(device)
    new_state = cell(torch.ones(1, 3, device=device), state)
    return new_state.device.type, tuple(new_state.shape)


def test_state_left_on_cpu(device="cuda"):
    """Call state.cuda() and drop the result."""
    need(device)
    state = torch.zeros(1, 2)
    state.cuda()
    assert step(state, device) == ("cuda", (1, 2))


def test_state_left_on_cpu_meta_analogue():
    """The same fault with the meta device in place of a GPU."""
    need("meta")
    state = torch.zeros(1, 2)
    state.to("meta")
    assert step(state, "meta") == ("meta", (1, 2))


def test_compare_with_cpu_scalar(device="cuda"):
    """Compare a CUDA Long tensor with a 0-dim CPU one."""
    need(device)
    end_token = torch.tensor([7, 9])[1]
    assert (torch.tensor([9, 4], device=device) == end_token).long().tolist() == [1, 0]


def test_index_zero_dim_loss(device="cpu"):
    """Read the loss with loss.data[0]."""
    loss = torch.tensor([1.0, 2.0], device=device).sum()
    assert float(loss.data[0]) == 3.0


def test_workaround_assign_state(device="cuda"):
    """Assign the result: state = state.cuda()."""
    need(device)
    state = torch.zeros(1, 2)
    state = state.cuda()
    assert step(state, device) == ("cuda", (1, 2))


def test_workaround_assign_state_meta_analogue():
    """Assign the result, with the meta device in place of a GPU."""
    need("meta")
    state = torch.zeros(1, 2)
    state = state.to("meta")
    assert step(state, "meta") == ("meta", (1, 2))


def test_workaround_state_on_input_device(device="cuda"):
    """Create the state on the input's device."""
    need(device)
    frames = torch.ones(1, 3, device=device)
    assert step(frames.new_zeros(1, 2), device) == ("cuda", (1, 2))


def test_workaround_move_scalar(device="cuda"):
    """Move the 0-dim tensor to the other's device before comparing."""
    need(device)
    tokens = torch.tensor([9, 4], device=device)
    end_token = torch.tensor([7, 9])[1]
    assert (tokens == end_token.to(tokens.device)).long().tolist() == [1, 0]


def test_workaround_cuda_default_type(device="cuda"):
    """Make CUDA the default tensor type, as the thread tries."""
    need(device)
    torch.set_default_tensor_type("torch.cuda.FloatTensor")
    try:
        assert step(torch.zeros(1, 2), device) == ("cuda", (1, 2))
        end_token = torch.LongTensor([7, 9])[1]
        assert (torch.tensor([9, 4], device=device) == end_token).long().tolist() == [1, 0]
    finally:
        torch.set_default_tensor_type("torch.FloatTensor")


def test_workaround_item(device="cpu"):
    """Read the loss with loss.item()."""
    loss = torch.tensor([1.0, 2.0], device=device).sum()
    assert loss.item() == 3.0
