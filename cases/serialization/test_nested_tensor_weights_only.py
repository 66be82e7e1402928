"""A saved nested tensor no longer loads with weights_only

With weights_only=True, torch.load calls only the functions on its allowlist. Those that rebuild
nested tensors were taken off the list, so a file that used to load safely is refused like any
unknown object.
"""

import io
import warnings

import pytest
import torch

CASE = {
    "sources": ["https://github.com/pytorch/pytorch/pull/194380"],
    "change": "deliberate",
    "tags": ["weights-only", "nested"],
    "keywords": [
        "nested tensor checkpoint will not load",
        "_rebuild_nested_tensor",
        "jagged tensor torch.load",
    ],
    "signatures": [
        "Unsupported global: GLOBAL torch._utils._rebuild_nested_tensor was not an allowed "
        "global by default",
        "Unsupported global: GLOBAL torch.nested._internal.nested_tensor.* was not an allowed "
        "global by default",
    ],
    "cautions": {
        "test_workaround_allowlist": (
            "The file can then call the rebuild function with any arguments. Use it on files "
            "that you trust."
        ),
        "test_workaround_weights_only_false": (
            "Lets the file run any code on your machine. Use it only on files that you trust."
        ),
    },
}

ROWS = [[1.0, 2.0], [3.0, 4.0, 5.0]]


def nest(tensors):
    with warnings.catch_warnings():
        # The notice that nested tensors are a prototype has nothing to do with loading.
        warnings.filterwarnings("ignore", "The PyTorch API of nested tensors")
        return torch.nested.nested_tensor(tensors)


def ragged(device):
    if not hasattr(torch._utils, "_rebuild_nested_tensor"):
        pytest.skip("needs nested tensors that can be saved")
    return nest([torch.tensor(row, device=device) for row in ROWS])


def save_and_load(value, weights_only):
    file = io.BytesIO()
    torch.save(value, file)
    file.seek(0)
    return torch.load(file, weights_only=weights_only)


def rows(nested):
    return [row.tolist() for row in nested.unbind()]


def test_weights_only(device="cpu"):
    """Load a nested tensor with weights_only=True."""
    assert rows(save_and_load(ragged(device), weights_only=True)) == ROWS


def test_workaround_save_rows(device="cpu"):
    """Save a list of ordinary tensors, and nest them again after loading."""
    parts = [row.clone() for row in ragged(device).unbind()]
    loaded = save_and_load(parts, weights_only=True)
    assert rows(nest(loaded)) == ROWS


def test_workaround_allowlist(device="cpu"):
    """Allow the rebuild function with torch.serialization.safe_globals."""
    if not hasattr(torch.serialization, "safe_globals"):
        pytest.skip("needs torch.serialization.safe_globals")
    with torch.serialization.safe_globals([torch._utils._rebuild_nested_tensor]):
        assert rows(save_and_load(ragged(device), weights_only=True)) == ROWS


def test_workaround_weights_only_false(device="cpu"):
    """Pass weights_only=False."""
    assert rows(save_and_load(ragged(device), weights_only=False)) == ROWS
