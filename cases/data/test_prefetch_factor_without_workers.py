"""prefetch_factor with num_workers=0

With no workers, DataLoader accepts only the default prefetch_factor. That default was 2 and became
None, so each value is refused on one side of the change. Wrappers that pass the default along by
value broke.
"""

import pytest
import torch
from torch.utils.data import DataLoader

CASE = {
    "sources": [
        "https://github.com/AnswerDotAI/ModernBERT/issues/38",
        "https://github.com/pytorch/pytorch/pull/88972",
    ],
    "change": "deliberate",
    "tags": ["dataloader"],
    "keywords": ["prefetch_factor num_workers 0"],
    "signatures": ["prefetch_factor option could only be specified in multiprocessing"],
}

RELEASE = tuple(int(part) for part in torch.__version__.split(".")[:2])


def batches(**options):
    if RELEASE < (1, 7):
        pytest.skip("needs the prefetch_factor argument")
    return [batch.tolist() for batch in DataLoader([1, 2], batch_size=2, **options)]


def test_two():
    """Pass prefetch_factor=2."""
    assert batches(num_workers=0, prefetch_factor=2) == [[1, 2]]


def test_none():
    """Pass prefetch_factor=None."""
    assert batches(num_workers=0, prefetch_factor=None) == [[1, 2]]


def test_workaround_only_with_workers():
    """Pass the argument only when there are workers."""
    workers = 0
    options = {"prefetch_factor": 2} if workers else {}
    assert batches(num_workers=workers, **options) == [[1, 2]]
