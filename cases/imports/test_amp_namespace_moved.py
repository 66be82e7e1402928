"""GradScaler and autocast moved from torch.cuda.amp to torch.amp

Mixed precision began under torch.cuda.amp and was later made general under torch.amp, with the
device as an argument. The old names now warn. The new GradScaler arrived only shortly before that,
so code that follows the warning fails on slightly older releases. The checks build disabled
objects, which need no GPU.
"""

import pytest
import torch

CASE = {
    "sources": [
        "https://github.com/karpathy/nanoGPT/issues/635",
        "https://github.com/kohya-ss/sd-scripts/pull/2421",
    ],
    "change": "deliberate",
    "tags": ["autocast", "deprecation"],
    "keywords": [
        "gradscaler deprecated",
        "torch.amp has no gradscaler",
        "cuda amp autocast futurewarning",
    ],
    "apis": ["torch.cuda.amp.GradScaler", "torch.cuda.amp.autocast"],
    "signatures": [
        "`torch.cuda.amp.GradScaler(args...)` is deprecated",
        "`torch.cuda.amp.autocast(args...)` is deprecated",
        "module 'torch.amp' has no attribute 'GradScaler'",
        "cannot import name 'GradScaler' from 'torch.amp'",
        "module 'torch' has no attribute 'amp'",
    ],
}

RELEASE = tuple(int(part) for part in torch.__version__.split(".")[:2])


def need_amp():
    if RELEASE < (1, 6):
        pytest.skip("needs automatic mixed precision")


def test_old_scaler():
    """Build torch.cuda.amp.GradScaler."""
    need_amp()
    assert torch.cuda.amp.GradScaler(enabled=False).get_scale() == 1.0


def test_old_autocast():
    """Enter torch.cuda.amp.autocast."""
    need_amp()
    with torch.cuda.amp.autocast(enabled=False):
        assert not torch.is_autocast_enabled()


def test_new_scaler():
    """Build torch.amp.GradScaler, as the warning advises."""
    need_amp()
    assert torch.amp.GradScaler("cuda", enabled=False).get_scale() == 1.0


def test_workaround_whichever_exists():
    """Use torch.amp.GradScaler where it exists, and the old name elsewhere."""
    need_amp()
    if hasattr(getattr(torch, "amp", None), "GradScaler"):
        scaler = torch.amp.GradScaler("cuda", enabled=False)
    else:
        scaler = torch.cuda.amp.GradScaler(enabled=False)
    assert scaler.get_scale() == 1.0
