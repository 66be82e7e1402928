"""DistributedDataParallel no longer has _sync_params

Old versions of mmcv and Lightning subclass DDP and copy its forward pass, with this private method.
It only sent the buffers to the other processes by then, and was renamed _sync_buffers. Upgrading
that library is the lasting cure.
"""

import contextlib
import os
import tempfile

import pytest
import torch

CASE = {
    "sources": [
        "https://github.com/open-mmlab/mmcv/issues/1629",
        "https://github.com/open-mmlab/mmdetection/issues/7520",
        "https://github.com/CompVis/taming-transformers/issues/164",
        "https://github.com/mikwieczorek/centroids-reid/issues/29",
    ],
    "change": "deliberate",
    "tags": ["ddp", "private-api"],
    "keywords": ["MMDistributedDataParallel", "LightningDistributedDataParallel"],
    "signatures": ["object has no attribute '_sync_params'"],
    "patterns": [
        {
            "code": "_._sync_params()",
            "fix": "_._sync_buffers()",
            "only_if": "it is a DistributedDataParallel",
            "match": "self._sync_params()",
            "no_match": "self._sync_buffers()",
        },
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


def test_old_name():
    """Call _sync_params."""
    need_ddp()
    with one_process_group():
        model = torch.nn.parallel.DistributedDataParallel(torch.nn.BatchNorm1d(1))
        model._sync_params()  # show
        assert model.module.running_var.tolist() == [1.0]


def test_workaround_either_name():
    """Call _sync_buffers where it exists."""
    need_ddp()
    with one_process_group():
        model = torch.nn.parallel.DistributedDataParallel(torch.nn.BatchNorm1d(1))
        sync = getattr(model, "_sync_buffers", None) or model._sync_params  # show
        sync()  # show
        assert model.module.running_var.tolist() == [1.0]
