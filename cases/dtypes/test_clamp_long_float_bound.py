"""clamp_ on a Long tensor refuses a Float tensor as its bound

YOLO's target building clamps Long grid indices in place to a bound taken from a Float tensor. The
bound now takes part in type promotion, so the result would be Float, and that cannot be written
back into the Long tensor.
"""

import torch

CASE = {
    "sources": ["https://github.com/WongKinYiu/yolov7/issues/35"],
    "change": "deliberate",
    "tags": ["type-promotion"],
    "keywords": ["yolo build_targets", "clamp_ gain", "yolov5 loss gain long", "yolov7 loss"],
    "signatures": [
        "result type Float can't be cast to the desired output type long int",
        "result type Float can't be cast to the desired output type long long",
        "result type Float can't be cast to the desired output type __int64",
    ],
}


def cells_and_size(device):
    return torch.tensor([-1, 7, 25], device=device), torch.tensor([20.0, 20.0], device=device)


def test_float_bound(device="cpu"):
    """Clamp in place to a 0-dim Float tensor."""
    cells, size = cells_and_size(device)
    assert cells.clamp_(0, size[0] - 1).tolist() == [0, 7, 19]


def test_workaround_long_bound(device="cpu"):
    """Convert the bound with .long()."""
    cells, size = cells_and_size(device)
    assert cells.clamp_(0, size.long()[0] - 1).tolist() == [0, 7, 19]


def test_workaround_python_bound(device="cpu"):
    """Pass the bound as a Python int."""
    cells, size = cells_and_size(device)
    assert cells.clamp_(0, int(size[0]) - 1).tolist() == [0, 7, 19]
