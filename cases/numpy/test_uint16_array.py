"""A uint16 array cannot become a tensor, or cannot be computed with

Depth maps and medical images often load as uint16, which torch long had no type for. Later
releases convert such arrays but implement few operations on them, so the error moved from the
conversion to the first comparison or sum of two tensors. Casting to int16 wraps the values above
32767.
"""

import numpy as np
import torch

CASE = {
    "sources": [
        "https://github.com/pytorch/pytorch/issues/33831",
        "https://github.com/TorchIO-project/torchio/issues/764",
    ],
    "change": "limitation",
    "tags": ["dtype"],
    "keywords": ["16 bit image to tensor", "depth map uint16"],
    "signatures": ["can't convert np.ndarray of type numpy.uint16", "not implemented for 'UInt16'"],
}


def depth():
    return np.array([1, 40000], dtype=np.uint16)


def test_convert():
    """Call torch.from_numpy on the array."""
    assert torch.from_numpy(depth()).tolist() == [1, 40000]


def test_add(device="cpu"):
    """Convert it, and add 1."""
    assert (torch.from_numpy(depth()).to(device) + 1).tolist() == [2, 40001]


def test_workaround_int32(device="cpu"):
    """Cast to int32 in NumPy first."""
    assert (torch.from_numpy(depth().astype(np.int32)).to(device) + 1).tolist() == [2, 40001]
