"""linspace needs its steps argument

torch.linspace used to give 100 points unless told otherwise. The default was deprecated and then
removed, so a call with only a start and an end is refused.
"""

import torch

CASE = {
    "sources": ["https://github.com/deep-learning-with-pytorch/dlwpt-code/issues/93"],
    "change": "deliberate",
    "tags": ["default-changed"],
    "keywords": ["linspace steps required", "linspace default 100"],
    "signatures": [
        'linspace() missing 1 required positional arguments: "steps"',
        "linspace() received an invalid combination of arguments - got (int, int)",
        "linspace() received an invalid combination of arguments - got (float, float)",
        "linspace() received an invalid combination of arguments - got (int, int, device=str)",
        "Not providing a value for linspace's steps is deprecated",
    ],
}


def assert_hundred_points(grid):
    assert (grid.numel(), round(grid[0].item(), 4), round(grid[-1].item(), 4)) == (100, -2, 2)


def test_no_steps(device="cpu"):
    """Call torch.linspace(-2, 2)."""
    assert_hundred_points(torch.linspace(-2, 2, device=device))


def test_workaround_steps(device="cpu"):
    """Pass steps=100."""
    assert_hundred_points(torch.linspace(-2, 2, steps=100, device=device))
