"""DistributedDataParallel waits for a parameter that got no gradient

DDP averages the gradients once every parameter has one. If a layer takes no part in the loss, that
never happens, and the next forward pass fails. Freeze or remove the layer, or let DDP look for such
parameters at each step.
"""

import contextlib
import os
import tempfile

import pytest
import torch
from torch.nn.parallel import DistributedDataParallel

CASE = {
    "sources": [
        "https://github.com/ZhengYinan-AIR/Diffusion-Planner/issues/65",
        "https://github.com/aliyun/conditional-lane-detection/issues/29",
        "https://github.com/ImprintLab/MedSegDiff/issues/27",
        "https://github.com/open-mmlab/mmagic/issues/419",
    ],
    "change": "misuse",
    "tags": ["ddp"],
    "keywords": ["find_unused_parameters"],
    "signatures": [
        "Expected to have finished reduction in the prior iteration before starting a new one",
    ],
}

RELEASE = tuple(int(part) for part in torch.__version__.split(".")[:2])
KEPT_GROUPS = []  # freeing a group just after it was used can deadlock


def need_ddp():
    if RELEASE < (1, 2):
        pytest.skip("needs DistributedDataParallel on the CPU")


@contextlib.contextmanager
def one_process_group():
    os.environ["GLOO_SOCKET_IFNAME"] = "lo"
    store = "file://" + tempfile.mkstemp()[1]  # torch removes it, and hangs if it is gone sooner
    torch.distributed.init_process_group("gloo", init_method=store, rank=0, world_size=1)
    KEPT_GROUPS.append(torch.distributed.distributed_c10d._get_default_group())
    try:
        yield
    finally:
        torch.distributed.destroy_process_group()


class TwoHeads(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.used, self.unused = torch.nn.Linear(1, 1), torch.nn.Linear(1, 1)

    def forward(self, x):
        return self.used(x)


def gradient_after_two_steps(model):
    for _ in range(2):
        model(torch.ones(1, 1)).sum().backward()
    return model.module.used.weight.grad.item()


def test_unused_head():
    """Train a model with a head that forward does not call."""
    need_ddp()
    with one_process_group():
        model = TwoHeads()
        model = DistributedDataParallel(model)  # show
        assert gradient_after_two_steps(model) == 2.0


def test_workaround_find_unused():
    """Pass find_unused_parameters=True."""
    need_ddp()
    with one_process_group():
        model = TwoHeads()
        model = DistributedDataParallel(model, find_unused_parameters=True)  # show
        assert gradient_after_two_steps(model) == 2.0
