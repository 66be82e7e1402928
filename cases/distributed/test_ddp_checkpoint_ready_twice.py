"""Activation checkpointing under DDP marks a parameter ready twice

The reentrant form of checkpoint runs a backward pass of its own for each checkpointed call. DDP
then hears twice about a parameter that two such calls share, or that find_unused_parameters has
already written off.
"""

import contextlib
import os
import tempfile
import warnings

import pytest
import torch
from torch.utils.checkpoint import checkpoint

CASE = {
    "sources": [
        "https://github.com/huggingface/accelerate/issues/389",
        "https://github.com/microsoft/FocalNet/issues/4",
        "https://github.com/FlagOpen/FlagEmbedding/issues/1155",
        "https://github.com/modelscope/ms-swift/issues/3171",
    ],
    "change": "limitation",
    "tags": ["ddp", "checkpointing"],
    "keywords": ["gradient checkpointing ddp"],
    "signatures": ["Expected to mark a variable ready only once"],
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


class Twice(torch.nn.Linear):
    def forward(self, x, block):
        def layer(x):
            return x * self.weight

        return block(layer, block(layer, x + self.bias))


def gradient_under_ddp(block):
    warnings.filterwarnings("ignore", ".*(use_reentrant|torch.cpu.amp.autocast|CUDA is not avail)")
    with one_process_group():
        model = Twice(1, 1)
        torch.nn.init.constant_(model.weight, 3.0)
        torch.nn.init.constant_(model.bias, 0.0)
        wrapped = torch.nn.parallel.DistributedDataParallel(model)
        wrapped(torch.ones(1, 1), block).sum().backward()
        return model.weight.grad.item()


def test_shared_layer():
    """Checkpoint two calls of one layer."""
    need_ddp()

    def block(layer, x):
        return checkpoint(layer, x)  # show

    assert gradient_under_ddp(block) == 6.0


def test_workaround_not_reentrant():
    """Pass use_reentrant=False."""
    if RELEASE < (1, 11):
        pytest.skip("needs the use_reentrant argument")

    def block(layer, x):
        return checkpoint(layer, x, use_reentrant=False)  # show

    assert gradient_under_ddp(block) == 6.0
