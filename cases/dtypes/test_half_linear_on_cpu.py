"""A float16 linear layer fails on the CPU

A model saved or loaded in float16 needs a half-precision matrix product. The CPU kernel for it was
missing, then present, then taken out again, before it came back. The error usually means that a
model meant for a GPU has ended up on the CPU.
"""

import torch
import torch.nn.functional as F

CASE = {
    "sources": ["https://github.com/bigscience-workshop/petals/issues/432"],
    "change": "limitation",
    "tags": ["float16"],
    "keywords": [
        "fp16 model on cpu",
        "half precision cpu inference",
        "torch_dtype float16 without gpu",
    ],
    "signatures": [
        "_th_addmm is not implemented for type torch.HalfTensor",
        "_th_addmm not supported on CPUType for Half",
        "\"addmm_impl_cpu_\" not implemented for 'Half'",
    ],
    "cautions": {
        "test_workaround_float32": ("Takes twice the memory."),
    },
}


def half_operands(device):
    return [torch.ones(size, device=device).half() for size in [(2, 4), (3, 4), (3,)]]


def test_half_linear(device="cpu"):
    """Call F.linear on float16 tensors."""
    x, weight, bias = half_operands(device)
    assert F.linear(x, weight, bias).float()[0].tolist() == [5.0, 5.0, 5.0]


def test_workaround_float32(device="cpu"):
    """Convert the weights and the input with .float()."""
    x, weight, bias = half_operands(device)
    assert F.linear(x.float(), weight.float(), bias.float())[0].tolist() == [5.0, 5.0, 5.0]
