"""Older releases do not know the device "mps"

The backend for Apple's GPUs came with 1.12. Before it, the very name is refused, on any machine.
"""

import torch

CASE = {
    "sources": ["https://github.com/rasbt/machine-learning-notes/issues/4"],
    "change": "limitation",
    "tags": ["apple"],
    "keywords": ["mps device type", "apple silicon gpu"],
    "signatures": ["device type at start of device string: mps", "are valid device types, got mps"],
    "no_workaround": "Apple's GPU needs a newer torch. Until then, use the device 'cpu'.",
}


def test_device():
    """Name the device "mps"."""
    device = torch.device("mps")  # show
    assert device.type == "mps"
