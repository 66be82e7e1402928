"""from torch.utils.data import * fails

The module's list of names held one that does not exist. In 1.7, missing commas ran three of them
together.
"""

CASE = {
    "sources": ["https://github.com/euagendas/m3inference/issues/12"],
    "change": "bug",
    "keywords": ["star import", "wildcard import"],
    "signatures": [
        "has no attribute *BatchSamplerDistributedSamplerDataset",
        "module 'torch.utils.data' has no attribute 'collate'",
    ],
}


def test_star_import():
    """Import all of torch.utils.data."""
    names = {}
    exec("from torch.utils.data import *", names)  # show
    assert "DataLoader" in names


def test_workaround_by_name():
    """Import the names that the code uses."""
    names = {}
    exec("from torch.utils.data import DataLoader, Dataset", names)  # show
    assert "DataLoader" in names
