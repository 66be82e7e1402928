"""A convolution with stride=0 kills the interpreter

The output size is found by dividing by the stride. Old releases checked for a negative stride and
not for zero, so the integer division killed the process. A zero gets there when padding is passed
in the stride's position, or a computed stride rounds down. Later releases raise an error, which is
what the repro asks for.
"""

import pytest
import torch

CASE = {
    "sources": ["https://github.com/pytorch/pytorch/issues/27598"],
    "change": "bug",
    "tags": ["crash"],
    "keywords": ["conv2d floating point exception", "stride zero core dumped"],
    "signatures": ["killed by SIGFPE", "non-positive stride is not supported"],
}


def output_size(device, *arguments, **options):
    layer = torch.nn.Conv2d(1, 1, 3, *arguments, **options).to(device)
    return tuple(layer(torch.ones(1, 1, 4, 4, device=device)).shape[2:])


def test_zero_stride(device="cpu"):
    """Pass 0 as the fourth argument, and expect an exception."""
    with pytest.raises((RuntimeError, ValueError), match="stride"):
        output_size(device, 0)


def test_workaround_name_arguments(device="cpu"):
    """Name the arguments, with a stride of at least 1."""
    assert output_size(device, stride=1, padding=0) == (2, 2)
