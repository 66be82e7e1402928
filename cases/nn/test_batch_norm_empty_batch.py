"""BatchNorm crashes on an empty batch

A detector's second stage gets a batch of zero crops when an image has no proposals. Old BatchNorm
kernels did not allow for that, and could take the whole interpreter down with no traceback.
"""

import torch

CASE = {
    "sources": ["https://github.com/pytorch/pytorch/issues/29578"],
    "change": "bug",
    "tags": ["crash", "empty"],
    "keywords": ["batchnorm floating point exception", "crash when there are no detections"],
    "signatures": ["killed by SIGFPE"],
}


def layer_and_crops(device):
    return torch.nn.BatchNorm2d(4).to(device).eval(), torch.zeros(0, 4, 3, 3, device=device)


def test_empty_batch(device="cpu"):
    """Run BatchNorm2d in eval mode on zero images."""
    layer, crops = layer_and_crops(device)
    assert tuple(layer(crops).shape) == (0, 4, 3, 3)


def test_workaround_skip_empty(device="cpu"):
    """Skip the layer when the batch is empty."""
    layer, crops = layer_and_crops(device)
    output = layer(crops) if len(crops) else crops
    assert tuple(output.shape) == (0, 4, 3, 3)
