"""is_autocast_enabled does not take a device type

torch.is_autocast_enabled() once answered for CUDA alone, with a separate function for the CPU. It
later gained an argument for the device type. Libraries that pass one fail in their forward pass on
an older torch.
"""

import pytest
import torch

CASE = {
    "sources": ["https://github.com/huggingface/transformers/pull/43509"],
    "change": "limitation",
    "tags": ["autocast"],
    "keywords": [
        "is_autocast_enabled takes no arguments",
        "transformers needs newer torch autocast",
    ],
    "signatures": ["is_autocast_enabled() takes no arguments"],
}


def need_cpu_autocast():
    if not hasattr(torch, "autocast"):
        pytest.skip("needs torch.autocast")


def autocast_enabled(device_type):
    try:
        return torch.is_autocast_enabled(device_type)
    except TypeError:
        if device_type == "cpu":
            return torch.is_autocast_cpu_enabled()
        return torch.is_autocast_enabled()


def test_device_argument(device="cpu"):
    """Pass the device type."""
    need_cpu_autocast()
    with torch.autocast(device, dtype=torch.bfloat16):
        assert torch.is_autocast_enabled(device)


def test_workaround_fall_back(device="cpu"):
    """Fall back on the older functions when the argument is refused."""
    need_cpu_autocast()
    with torch.autocast(device, dtype=torch.bfloat16):
        assert autocast_enabled(device)
    assert not autocast_enabled(device)
