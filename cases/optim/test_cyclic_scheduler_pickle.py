"""The state of CyclicLR cannot be saved

To break a reference cycle, CyclicLR held its scaling function through a weak reference, and its
state_dict included that. Weak references cannot be pickled, so training ran until the first
checkpoint. The function is rebuilt by the constructor and need not be saved.
"""

import pickle

import pytest
import torch

CASE = {
    "sources": [
        "https://github.com/pytorch/pytorch/issues/88684",
        "https://github.com/pytorch/pytorch/issues/90414",
    ],
    "change": "bug",
    "tags": ["scheduler", "checkpoint"],
    "keywords": ["cannot save cycliclr", "weakmethod checkpoint"],
    "signatures": ["cannot pickle 'WeakMethod' object", "can't pickle WeakMethod objects"],
}


def scheduler():
    if not hasattr(torch.optim.lr_scheduler, "CyclicLR"):
        pytest.skip("needs CyclicLR")
    optimizer = torch.optim.SGD([torch.nn.Parameter(torch.ones(1))], lr=0.25, momentum=0.5)
    return torch.optim.lr_scheduler.CyclicLR(optimizer, base_lr=0.25, max_lr=1.0)


def test_pickle_state():
    """Pickle the scheduler's state_dict, as torch.save does."""
    saved = pickle.dumps(scheduler().state_dict())
    assert pickle.loads(saved)["max_lrs"] == [1.0]


def test_workaround_drop_reference():
    """Leave _scale_fn_ref out of the saved state."""
    state = scheduler().state_dict()
    state.pop("_scale_fn_ref", None)
    resumed = scheduler()
    resumed.load_state_dict(pickle.loads(pickle.dumps(state)))
    assert resumed.max_lrs == [1.0]
