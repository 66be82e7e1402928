"""A view of a parameter cannot be edited in place

YOLOv5 sets its detection biases by editing a view of the bias parameter. Autograd forbids in-place
edits of a leaf that requires grad, but an edit through a view used to slip past the check.
Initialisation needs no gradient, so it belongs under no_grad.
"""

import torch

CASE = {
    "sources": ["https://github.com/DataXujing/YOLO-v5/issues/23"],
    "change": "deliberate",
    "tags": ["in-place"],
    "keywords": [
        "yolov5 _initialize_biases",
        "edit bias in place",
        "initialise parameter through view",
    ],
    "signatures": [
        "a view of a leaf Variable that requires grad is being used in an in-place operation",
    ],
}

SHIFTED = [-4.0, 0.0, 0.0, -4.0, 0.0, 0.0]


def zero_bias(device):
    return torch.nn.Parameter(torch.zeros(6, device=device))


def test_edit_view(device="cpu"):
    """Subtract from a slice of bias.view(2, 3)."""
    bias = zero_bias(device)
    bias.view(2, 3)[:, 0] -= 4.0
    assert bias.tolist() == SHIFTED


def test_workaround_no_grad(device="cpu"):
    """Do the edit under torch.no_grad()."""
    bias = zero_bias(device)
    with torch.no_grad():
        bias.view(2, 3)[:, 0] -= 4.0
    assert bias.tolist() == SHIFTED
    assert bias.is_leaf
