"""cdist gives wrong distances beyond 25 rows

For more than 25 rows, Euclidean cdist switches to a matrix product that subtracts large squared
norms. In float32 that cancels badly when points lie close together and far from the origin, as map
coordinates do. The same pair can be right in a small batch and at distance zero in a large one.
"""

import pytest
import torch

CASE = {
    "sources": [
        "https://github.com/pytorch/pytorch/issues/42479",
        "https://github.com/pytorch/pytorch/issues/57690",
    ],
    "change": "deliberate",
    "tags": ["silent", "precision"],
    "keywords": [
        "cdist diagonal not zero",
        "pairwise distance wrong",
        "distance is zero for different points",
    ],
    "signatures": ["assert 'cancelled' == 'accurate'"],
    "cautions": {
        "test_workaround_centre_points": (
            "Removes only the common offset: close pairs in a widely spread set still lose"
            " precision."
        ),
    },
}

RELEASE = tuple(int(part) for part in torch.__version__.split(".")[:2])


def points(device):
    if not hasattr(torch, "cdist"):
        pytest.skip("needs torch.cdist")
    return torch.tensor([[65536.0 + step] for step in range(26)], device=device)


def neighbour_distance(distances):
    return "accurate" if abs(distances[0, 1].item() - 1.0) < 1e-3 else "cancelled"


def test_26_rows(device="cpu"):
    """Measure 26 points that are one unit apart and far from the origin."""
    x = points(device)
    assert neighbour_distance(torch.cdist(x, x)) == "accurate"


def test_workaround_direct_mode(device="cpu"):
    """Pass compute_mode="donot_use_mm_for_euclid_dist"."""
    if RELEASE < (1, 4):
        pytest.skip("needs the compute_mode argument")
    x = points(device)
    distances = torch.cdist(x, x, compute_mode="donot_use_mm_for_euclid_dist")
    assert neighbour_distance(distances) == "accurate"


def test_workaround_centre_points(device="cpu"):
    """Subtract the mean first."""
    x = points(device)
    x = x - x.mean(0)
    assert neighbour_distance(torch.cdist(x, x)) == "accurate"
