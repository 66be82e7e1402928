"""torch.amp, or its GradScaler, is missing on older releases

The code was written for a newer torch. Mixed precision began under torch.cuda.amp, and torch.amp
came later: first with autocast alone, then with GradScaler. The old names do the same work on CUDA.

The old names warn on the newest releases, which is why projects move away from them. The checks
build disabled objects, which need no GPU.
"""

import warnings

import pytest
import torch

CASE = {
    "sources": [
        "https://github.com/ultralytics/ultralytics/issues/14677",
        "https://github.com/meta-pytorch/tnt/issues/751",
        "https://github.com/alanqrwang/keymorph/issues/11",
    ],
    "change": "limitation",
    "tags": ["autocast", "import"],
    "keywords": ["torch.amp has no gradscaler"],
    "checks": {
        "test_new_autocast": {
            "apis": ["torch.amp.autocast"],
            "signatures": ["module 'torch' has no attribute 'amp'"],
            "workarounds": ["test_workaround_cuda_autocast"],
        },
        "test_new_scaler": {
            "apis": ["torch.amp.GradScaler"],
            "signatures": [
                "module 'torch.amp' has no attribute 'GradScaler'",
                "module 'torch' has no attribute 'amp'",
            ],
            "workarounds": ["test_workaround_cuda_scaler", "test_workaround_whichever_exists"],
        },
        "test_import_new_scaler": {
            "signatures": [
                "cannot import name 'GradScaler' from 'torch.amp'",
                "No module named 'torch.amp'",
            ],
            "workarounds": ["test_workaround_import_cuda_scaler"],
        },
    },
}

RELEASE = tuple(int(part) for part in torch.__version__.split(".")[:2])


def need_amp():
    if RELEASE < (1, 6):
        pytest.skip("needs automatic mixed precision")


def ignore_missing_gpu():
    warnings.filterwarnings("ignore", "User provided device_type of 'cuda'")


def test_new_autocast():
    """Enter torch.amp.autocast."""
    need_amp()
    ignore_missing_gpu()
    model, x, use_amp = torch.nn.ReLU(), torch.ones(1), False
    with torch.amp.autocast("cuda", enabled=use_amp):  # show
        output = model(x)
    assert output.tolist() == [1.0]


def test_new_scaler():
    """Build torch.amp.GradScaler."""
    need_amp()
    use_amp = False
    scaler = torch.amp.GradScaler("cuda", enabled=use_amp)  # show
    assert scaler.get_scale() == 1.0


def test_import_new_scaler():
    """Import GradScaler from torch.amp."""
    need_amp()
    from torch.amp import GradScaler  # show

    use_amp = False
    scaler = GradScaler("cuda", enabled=use_amp)  # show
    assert scaler.get_scale() == 1.0


def test_workaround_cuda_autocast():
    """Use torch.cuda.amp.autocast, and leave out the device."""
    need_amp()
    ignore_missing_gpu()
    model, x, use_amp = torch.nn.ReLU(), torch.ones(1), False
    with torch.cuda.amp.autocast(enabled=use_amp):  # show
        output = model(x)
    assert output.tolist() == [1.0]


def test_workaround_cuda_scaler():
    """Use torch.cuda.amp.GradScaler, and leave out the device."""
    need_amp()
    use_amp = False
    scaler = torch.cuda.amp.GradScaler(enabled=use_amp)  # show
    assert scaler.get_scale() == 1.0


def test_workaround_import_cuda_scaler():
    """Import GradScaler from torch.cuda.amp, and leave out the device."""
    need_amp()
    from torch.cuda.amp import GradScaler  # show

    use_amp = False
    scaler = GradScaler(enabled=use_amp)  # show
    assert scaler.get_scale() == 1.0


def test_workaround_whichever_exists():
    """Use torch.amp.GradScaler where it exists, and the old name elsewhere."""
    need_amp()
    use_amp = False
    if hasattr(getattr(torch, "amp", None), "GradScaler"):  # show
        scaler = torch.amp.GradScaler("cuda", enabled=use_amp)
    else:
        scaler = torch.cuda.amp.GradScaler(enabled=use_amp)
    assert scaler.get_scale() == 1.0
