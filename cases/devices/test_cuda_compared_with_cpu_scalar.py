"""A CUDA tensor compared with a 0-dim CPU tensor

Taking one element of a CPU tensor, such as a label or an end token, gives a 0-dim tensor that is
still on the CPU. Old releases refuse to compare it with a CUDA tensor. The message speaks of types,
but the two differ only in their device.
"""

import pytest
import torch

CASE = {
    "sources": [
        "https://github.com/awni/speech/issues/37",
        "https://github.com/lzrobots/LearningToCompare_ZSL/issues/1",
    ],
    "change": "limitation",
    "tags": ["cuda", "device-mismatch"],
    "keywords": ["compare cuda tensor with cpu scalar"],
    "signatures": [
        "Expected object of backend CUDA but got backend CPU for argument #2 'other'",
        "Expected object of type torch.cuda.LongTensor but found type torch.LongTensor for"
        " argument #2 'other'",
    ],
    "reported": [
        {
            "torch": ["0.4.1"],
            "device": "cuda",
            "check": "test_compare_with_cpu_scalar",
            "status": "error",
            "message": (
                "RuntimeError: Expected object of type torch.cuda.LongTensor but found type"
                " torch.LongTensor for argument #2 'other'"
            ),
            "note": "With CUDA 9.0.",
        },
    ],
}


def need_gpu():
    if not torch.cuda.is_available():
        pytest.skip("needs a CUDA device")


def tokens_and_end(device):
    return torch.tensor([9, 4], device=device), torch.tensor([7, 9])[1]


def test_compare_with_cpu_scalar(device="cuda"):
    """Compare a CUDA Long tensor with a 0-dim CPU one."""
    need_gpu()
    tokens, end_token = tokens_and_end(device)
    finished = tokens == end_token  # show
    assert finished.long().tolist() == [1, 0]


def test_workaround_move_scalar(device="cuda"):
    """Move the 0-dim tensor to the other's device before comparing."""
    need_gpu()
    tokens, end_token = tokens_and_end(device)
    finished = tokens == end_token.to(tokens.device)  # show
    assert finished.long().tolist() == [1, 0]
