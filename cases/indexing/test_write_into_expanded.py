"""An in-place write into an expanded tensor

expand() gives many elements one place in memory, so a write to one of them changes the others.
Older releases let that happen without a word, and later ones refuse it.
"""

import torch

CASE = {
    "sources": ["https://github.com/clovaai/tunit/issues/3"],
    "change": "deliberate",
    "tags": ["in-place", "silent"],
    "keywords": ["expand clone", "internal overlap"],
    "signatures": [
        "more than one element of the written-to tensor refers to a single memory",
        "assert [[*]] == [[1.0, 2.0], [3.0, 4.0]]",
    ],
}


def test_copy_into_expanded(device="cpu"):
    """Copy two different rows into a row that was expanded."""
    values = torch.tensor([[1.0, 2.0], [3.0, 4.0]], device=device)
    row = torch.zeros(1, 2, device=device)
    rows = row.expand(2, 2)  # show
    rows.copy_(values)  # show
    assert rows.tolist() == [[1.0, 2.0], [3.0, 4.0]]


def test_workaround_clone(device="cpu"):
    """Give each element its own memory with clone(), after the expand."""
    values = torch.tensor([[1.0, 2.0], [3.0, 4.0]], device=device)
    row = torch.zeros(1, 2, device=device)
    rows = row.expand(2, 2).clone()  # show
    rows.copy_(values)  # show
    assert rows.tolist() == [[1.0, 2.0], [3.0, 4.0]]
