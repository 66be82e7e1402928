"""A DataLoader iterator has no .next()

next() was the Python 2 spelling of __next__, and DataLoader's iterators kept it as an alias that
many tutorials used. The alias was removed. Python's built-in next() does the same.
"""

from torch.utils.data import DataLoader

CASE = {
    "sources": ["https://github.com/dvgodoy/PyTorchStepByStep/pull/29"],
    "change": "deliberate",
    "tags": ["removed", "dataloader"],
    "keywords": ["dataiter.next()", "dataloader iterator next"],
    "signatures": ["DataLoaderIter' object has no attribute 'next'"],
}


def batches():
    return iter(DataLoader([10, 20, 30, 40], batch_size=2))


def test_next_method():
    """Call iterator.next()."""
    assert batches().next().tolist() == [10, 20]


def test_workaround_builtin_next():
    """Call next(iterator)."""
    assert next(batches()).tolist() == [10, 20]
