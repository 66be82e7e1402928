"""view(-1) fails in the top-k accuracy function

The much-copied accuracy function transposes the top-k predictions, compares them with the labels,
and flattens a slice with view. The comparison used to return a contiguous tensor, and now keeps the
transposed layout of its input. view never copies, so it refuses this and any other tensor whose
strides do not fit the new shape.
"""

import torch

CASE = {
    "sources": ["https://github.com/pytorch/examples/issues/836"],
    "change": "deliberate",
    "tags": ["strides"],
    "keywords": [
        "top-5 accuracy error",
        "correct[:k].view(-1)",
        "imagenet accuracy function",
        "view after transpose",
    ],
    "signatures": ["view size is not compatible with input tensor's size and stride"],
}


def top_two_hits(device):
    logits = torch.tensor([[0.1, 0.2, 0.7], [0.5, 0.3, 0.2], [0.2, 0.7, 0.1]], device=device)
    labels = torch.tensor([2, 1, 2], device=device)
    ranked = logits.topk(2, dim=1)[1].t()
    return ranked.eq(labels.view(1, -1).expand_as(ranked))


def test_view(device="cpu"):
    """Flatten the hits with view(-1)."""
    assert top_two_hits(device)[:2].view(-1).float().sum().item() == 2


def test_workaround_reshape(device="cpu"):
    """Flatten with reshape(-1), which copies when it has to."""
    assert top_two_hits(device)[:2].reshape(-1).float().sum().item() == 2
