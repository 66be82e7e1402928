"""pack_padded_sequence crashes on an empty batch

Filtering out zero-length sequences can leave a batch with none at all. Old releases read the first
length without checking that there is one, and crash. Later ones raise an error, which is what the
repro asks for: an empty batch cannot be packed on any release.
"""

import pytest
import torch

CASE = {
    "sources": ["https://github.com/pytorch/pytorch/issues/20529"],
    "change": "bug",
    "tags": ["crash", "empty", "rnn"],
    "keywords": ["pack_padded_sequence segmentation fault", "all sequences have length zero"],
    "signatures": ["killed by SIGSEGV", "Cannot pack empty tensors"],
}


def filtered_batch(device):
    lengths = torch.tensor([0, 0])
    keep = lengths > 0
    return torch.ones(2, 3, 4, device=device)[keep.to(device)], lengths[keep]


def pack(padded, lengths):
    return torch.nn.utils.rnn.pack_padded_sequence(padded, lengths, batch_first=True)


def test_empty_batch(device="cpu"):
    """Pack zero sequences, and expect an exception."""
    with pytest.raises(RuntimeError, match="empty"):
        pack(*filtered_batch(device))


def test_workaround_skip_empty(device="cpu"):
    """Pack only when a sequence is left."""
    padded, lengths = filtered_batch(device)
    packed = pack(padded, lengths) if len(lengths) else None
    assert packed is None
