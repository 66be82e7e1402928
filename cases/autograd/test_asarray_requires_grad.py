"""torch.asarray switches requires_grad off, on its input too

asarray returns the very tensor that it was given when no copy is needed, and its requires_grad
argument used to default to False. The flag was then cleared on the caller's own tensor, which
silently stopped learning. Later releases carry the input's flag over, and warn that the default has
changed.
"""

import pytest
import torch

CASE = {
    "sources": ["https://github.com/pytorch/pytorch/issues/170819"],
    "change": "bug",
    "tags": ["silent"],
    "keywords": [
        "asarray loses gradient",
        "requires_grad becomes false",
        "asarray modifies input",
        "array api no gradient",
    ],
    "signatures": [
        "assert (False, False) == (True, True)",
        "torch.asarray: unspecified requires_grad now defaults to obj.requires_grad",
    ],
}


def parameter(device):
    if not hasattr(torch, "asarray"):
        pytest.skip("needs torch.asarray")
    return torch.ones(3, device=device, requires_grad=True)


def test_asarray(device="cpu"):
    """Call torch.asarray on a tensor that requires grad."""
    angles = parameter(device)
    result = torch.asarray(angles)
    assert (result.requires_grad, angles.requires_grad) == (True, True)


def test_workaround_pass_the_flag(device="cpu"):
    """Pass requires_grad=x.requires_grad."""
    angles = parameter(device)
    result = torch.asarray(angles, requires_grad=angles.requires_grad)
    assert (result.requires_grad, angles.requires_grad) == (True, True)


def test_workaround_as_tensor(device="cpu"):
    """Use torch.as_tensor."""
    if not hasattr(torch, "as_tensor"):
        pytest.skip("needs torch.as_tensor")
    angles = torch.ones(3, device=device, requires_grad=True)
    result = torch.as_tensor(angles)
    assert (result.requires_grad, angles.requires_grad) == (True, True)
