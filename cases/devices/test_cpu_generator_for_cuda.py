"""A CPU generator used to draw CUDA random numbers

A generator belongs to one device and cannot fill a tensor on another. A shuffling DataLoader makes
a CPU generator of its own. When CUDA is the default tensor type, its permutation is created on the
GPU, and the two no longer match.
"""

import pytest
import torch
from torch.utils.data import DataLoader

CASE = {
    "sources": [
        "https://github.com/dbolya/yolact/issues/664",
        "https://github.com/amdegroot/ssd.pytorch/issues/578",
        "https://github.com/huggingface/accelerate/pull/1627",
    ],
    "change": "misuse",
    "tags": ["cuda", "device-mismatch", "random"],
    "keywords": ["dataloader shuffle generator device", "set_default_tensor_type cuda shuffle"],
    "signatures": [
        "Expected a 'cuda' device type for generator but found 'cpu'",
        "Expected a 'cpu' device type for generator but found 'cuda'",
    ],
    "cautions": {
        "test_workaround_cuda_generator": (
            "Holds only while CUDA is the default: with a CPU default the same error comes"
            " back reversed."
        ),
    },
    "reported": [
        {
            "torch": ["1.8.1"],
            "device": "cuda",
            "check": "test_shuffle_with_cuda_default",
            "status": "ok",
            "note": "The thread says the 1.8 long-term release.",
        },
        {
            "torch": ["1.9.0"],
            "device": "cuda",
            "check": "test_shuffle_with_cuda_default",
            "status": "error",
            "message": "RuntimeError: Expected a 'cuda' device type for generator but found 'cpu'",
        },
    ],
}

RELEASE = tuple(int(part) for part in torch.__version__.split(".")[:2])


def need_gpu():
    if not torch.cuda.is_available():
        pytest.skip("needs a CUDA device")


def shuffled(**options):
    loader = DataLoader([0, 1, 2], batch_size=3, shuffle=True, **options)
    return next(iter(loader))


def need_generators():
    need_gpu()
    if RELEASE < (1, 6):
        pytest.skip("needs the generator argument of DataLoader")


def test_shuffle_with_cuda_default(device="cuda"):
    """Shuffle a DataLoader while CUDA is the default tensor type."""
    need_gpu()
    torch.set_default_tensor_type("torch.{}.FloatTensor".format(device))
    try:
        assert sorted(shuffled().tolist()) == [0, 1, 2]
    finally:
        torch.set_default_tensor_type("torch.FloatTensor")


def test_explicit_cpu_generator(device="cuda"):
    """Pass torch.Generator() to a CUDA draw."""
    need_generators()
    noise = torch.randn(3, device=device, generator=torch.Generator())
    assert noise.device.type == "cuda"


def test_workaround_keep_cpu_default(device="cuda"):
    """Leave the default tensor type alone, and move each batch."""
    need_gpu()
    assert sorted(shuffled().to(device).tolist()) == [0, 1, 2]


def test_workaround_cuda_generator(device="cuda"):
    """Give the DataLoader a CUDA generator."""
    need_generators()
    torch.set_default_tensor_type("torch.cuda.FloatTensor")
    try:
        assert sorted(shuffled(generator=torch.Generator(device=device)).tolist()) == [0, 1, 2]
    finally:
        torch.set_default_tensor_type("torch.FloatTensor")
