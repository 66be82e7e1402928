"""torch.rfft and torch.irfft were removed

The old functions kept real and imaginary parts in a last axis of size 2. The torch.fft module
replaced them and works on complex tensors, so renaming the call is not enough: view_as_real and
view_as_complex convert between the two layouts. The old second argument counted axes, and is not
the new one, which is a length.
"""

import pytest
import torch

CASE = {
    "sources": ["https://github.com/cszn/USRNet/issues/23"],
    "change": "deliberate",
    "tags": ["removed", "fft"],
    "keywords": ["rfft missing", "irfft missing", "old fft api"],
    "apis": ["torch.rfft", "torch.irfft"],
    "signatures": [
        "module 'torch' has no attribute 'rfft'",
        "module 'torch' has no attribute 'irfft'",
        "The function torch.rfft is deprecated",
        "The function torch.irfft is deprecated",
    ],
}

SIGNAL = [1.0, 2.0, 3.0, 4.0]
SPECTRUM = [[10.0, 0.0], [-2.0, 2.0], [-2.0, 0.0]]


def test_rfft(device="cpu"):
    """Call torch.rfft(x, 1)."""
    assert torch.rfft(torch.tensor(SIGNAL, device=device), 1).tolist() == SPECTRUM


def test_irfft(device="cpu"):
    """Call torch.irfft(x, 1, signal_sizes=...)."""
    spectrum = torch.tensor(SPECTRUM, device=device)
    assert torch.irfft(spectrum, 1, signal_sizes=(4,)).tolist() == SIGNAL


def test_workaround_fft_module(device="cpu"):
    """Use torch.fft.rfft with view_as_real, and torch.fft.irfft with view_as_complex."""
    fft = pytest.importorskip("torch.fft", reason="needs the torch.fft module")
    spectrum = torch.view_as_real(fft.rfft(torch.tensor(SIGNAL, device=device)))
    assert spectrum.tolist() == SPECTRUM
    assert fft.irfft(torch.view_as_complex(spectrum), n=4).tolist() == SIGNAL
