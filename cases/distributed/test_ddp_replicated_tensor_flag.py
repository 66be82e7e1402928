"""DistributedDataParallel has no _use_replicated_tensor_module

This private flag belonged to an experiment that lasted a few releases. mmcv 1.x reads it in its own
copy of DDP's forward pass to choose which module to run. With the experiment off, that was always
the wrapped module.
"""

import contextlib
import os
import tempfile

import pytest
import torch

CASE = {
    "sources": [
        "https://github.com/TonyHongtaoWu/RainMamba/issues/6",
        "https://github.com/pytorch/pytorch/pull/75753",
    ],
    "change": "deliberate",
    "tags": ["ddp", "private-api"],
    "keywords": ["mmcv _run_ddp_forward"],
    "signatures": ["object has no attribute '_use_replicated_tensor_module'"],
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


def test_read_flag():
    """Choose the module by the flag."""
    need_ddp()
    with one_process_group():
        ddp = torch.nn.parallel.DistributedDataParallel(torch.nn.Linear(1, 1))
        replicated = ddp._use_replicated_tensor_module  # show
        module_to_run = ddp._replicated_tensor_module if replicated else ddp.module  # show
        assert isinstance(module_to_run, torch.nn.Linear)


def test_workaround_module():
    """Always run the wrapped module."""
    need_ddp()
    with one_process_group():
        ddp = torch.nn.parallel.DistributedDataParallel(torch.nn.Linear(1, 1))
        module_to_run = ddp.module  # show
        assert isinstance(module_to_run, torch.nn.Linear)
