"""AdamW passes an isinstance check for Adam

AdamW became a subclass of Adam. Code that branches on the optimizer's class, and asks about Adam
first, now silently takes the Adam branch for AdamW too.
"""

import pytest
import torch

CASE = {
    "sources": ["https://github.com/Lightning-AI/pytorch-lightning/pull/20574"],
    "change": "deliberate",
    "tags": ["silent", "adam"],
    "keywords": ["adamw treated as adam", "isinstance adamw adam true", "wrong optimizer branch"],
    "signatures": ["assert 'Adam' == 'AdamW'"],
}


def adamw():
    if not hasattr(torch.optim, "AdamW"):
        pytest.skip("needs torch.optim.AdamW")
    return torch.optim.AdamW([torch.zeros(1, requires_grad=True)])


def test_adam_asked_first():
    """Ask isinstance(optimizer, Adam) before asking about AdamW."""
    branch = "Adam" if isinstance(adamw(), torch.optim.Adam) else "AdamW"
    assert branch == "AdamW"


def test_workaround_exact_type():
    """Compare the exact type: type(optimizer) is Adam."""
    branch = "Adam" if type(adamw()) is torch.optim.Adam else "AdamW"
    assert branch == "AdamW"


def test_workaround_adamw_first():
    """Ask about AdamW first."""
    branch = "AdamW" if isinstance(adamw(), torch.optim.AdamW) else "Adam"
    assert branch == "AdamW"
