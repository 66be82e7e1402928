"""torch.load refuses a checkpoint that holds other objects

A checkpoint is a pickle, and unpickling can run any code. torch.load first warned about that on
every plain call, and then made weights_only=True its default. That admits tensors, plain Python
data and an allowlist, so a checkpoint that also holds a config object or another class is refused.
"""

import argparse
import inspect
import io

import pytest
import torch

CASE = {
    "sources": [
        "https://github.com/ROCm/Megatron-LM/pull/56",
        "https://github.com/mit-han-lab/efficientvit/issues/132",
    ],
    "change": "deliberate",
    "tags": ["default-changed", "weights-only"],
    "keywords": [
        "weights_only",
        "old checkpoint will not load",
        "unsupported global",
        "add_safe_globals",
        "torch.load futurewarning",
    ],
    "apis": ["torch.load"],
    "signatures": [
        "Weights only load failed. This file can still be loaded",
        "we changed the default value of the `weights_only` argument in `torch.load`",
        "Unsupported global: GLOBAL * was not an allowed global by default",
        "You are using `torch.load` with `weights_only=False` (the current default value)",
    ],
    "cautions": {
        "test_workaround_weights_only_false": (
            "Lets the file run any code on your machine. Use it only on files that you trust."
        ),
        "test_workaround_allowlist": (
            "The file can then call whatever is listed. List only classes that you trust."
        ),
    },
}


def checkpoint(config, device):
    file = io.BytesIO()
    torch.save({"config": config, "weight": torch.ones(2, device=device)}, file)
    file.seek(0)
    return file


def weights_only(value):
    has_argument = "weights_only" in inspect.signature(torch.load).parameters
    return {"weights_only": value} if has_argument else {}


def test_config_object(device="cpu"):
    """Load a checkpoint that holds an argparse.Namespace."""
    state = torch.load(checkpoint(argparse.Namespace(epochs=12), device))
    assert (state["config"].epochs, state["weight"].tolist()) == (12, [1.0, 1.0])


def test_plain_data(device="cpu"):
    """Load a checkpoint of tensors and plain data, without naming weights_only."""
    state = torch.load(checkpoint({"epochs": 12}, device))
    assert (state["config"]["epochs"], state["weight"].tolist()) == (12, [1.0, 1.0])


def test_workaround_allowlist(device="cpu"):
    """Allow the class with torch.serialization.safe_globals."""
    if not hasattr(torch.serialization, "safe_globals"):
        pytest.skip("needs torch.serialization.safe_globals")
    with torch.serialization.safe_globals([argparse.Namespace]):
        state = torch.load(checkpoint(argparse.Namespace(epochs=12), device), weights_only=True)
    assert (state["config"].epochs, state["weight"].tolist()) == (12, [1.0, 1.0])


def test_workaround_save_plain_data(device="cpu"):
    """Save the config as a dict, and pass weights_only=True wherever it exists."""
    config = vars(argparse.Namespace(epochs=12))
    state = torch.load(checkpoint(config, device), **weights_only(True))
    assert (state["config"]["epochs"], state["weight"].tolist()) == (12, [1.0, 1.0])


def test_workaround_weights_only_false(device="cpu"):
    """Pass weights_only=False wherever it exists."""
    state = torch.load(checkpoint(argparse.Namespace(epochs=12), device), **weights_only(False))
    assert (state["config"].epochs, state["weight"].tolist()) == (12, [1.0, 1.0])
