"""cross_entropy refuses int32 labels

Class labels must be int64. Labels that come from an int32 NumPy array keep that type as a tensor,
and the loss does not convert them. On CUDA the message names a kernel instead of the labels.
"""

import torch

CASE = {
    "sources": [
        "https://github.com/udacity/deep-learning-v2-pytorch/issues/73",
        "https://github.com/celantur/panoptic_segm_demo/issues/2",
        "https://github.com/dnn-security/Watermark-Robustness-Toolbox/issues/2",
    ],
    "change": "limitation",
    "tags": ["dtype"],
    "keywords": ["labels must be long", "cross entropy int labels"],
    "signatures": [
        "Expected object of scalar type Long but got scalar type Int for argument #* 'target'",
        "Expected object of type torch.*LongTensor but found type torch.*IntTensor for"
        " argument #* 'target'",
        "expected scalar type Long but found Int",
        "expected target dtype to be Long or Byte, but got Int",
        "\"nll_loss_forward*\" not implemented for 'Int'",
    ],
}


def loss(labels):
    logits = torch.zeros(2, 2, device=labels.device)
    return round(torch.nn.functional.cross_entropy(logits, labels).item(), 3)


def test_int32_labels(device="cpu"):
    """Pass int32 labels."""
    assert loss(torch.tensor([0, 1], dtype=torch.int32, device=device)) == 0.693


def test_workaround_long(device="cpu"):
    """Call .long() on the labels."""
    assert loss(torch.tensor([0, 1], dtype=torch.int32, device=device).long()) == 0.693
