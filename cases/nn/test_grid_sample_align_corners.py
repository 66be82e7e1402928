"""grid_sample samples different points by default

The coordinates -1 and 1 used to mean the centres of the corner pixels. The default became
align_corners=False, where they mean the image's outer edges. Old warping code still runs, but
samples shifted points and mixes the zero padding into the border.
"""

import inspect

import torch
import torch.nn.functional as F

CASE = {
    "sources": ["https://github.com/kornia/kornia/issues/388"],
    "change": "deliberate",
    "tags": ["silent", "default-changed"],
    "keywords": [
        "warped image shifted",
        "grid_sample results changed",
        "optical flow warp half pixel off",
        "dark border after warping",
        "align_corners",
    ],
    "apis": ["torch.nn.functional.grid_sample"],
    "signatures": [
        "assert [2.5, 40.0] == [10.0, 32.5]",
        "Default grid_sample and affine_grid behavior * to align_corners=False",
    ],
}


def sample(device, **options):
    image = torch.tensor([[[[10.0, 20.0], [30.0, 40.0]]]], device=device)
    points = torch.tensor([[[[-1.0, -1.0], [0.5, 0.5]]]], device=device)
    return F.grid_sample(image, points, **options).view(-1).tolist()


def test_default(device="cpu"):
    """Call grid_sample without align_corners."""
    assert sample(device) == [10.0, 32.5]


def test_workaround_align_corners(device="cpu"):
    """Pass align_corners=True wherever the argument exists."""
    has_argument = "align_corners" in inspect.signature(F.grid_sample).parameters
    options = {"align_corners": True} if has_argument else {}
    assert sample(device, **options) == [10.0, 32.5]
