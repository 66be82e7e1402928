"""istft no longer takes real and imaginary parts as a last dimension

Before torch had complex tensors, a spectrogram was a real tensor with a last dimension of size 2.
istft went on accepting that for a while, and now requires a complex tensor. Speech models that
predict the two parts separately must join them first.
"""

import pytest
import torch

CASE = {
    "sources": [
        "https://github.com/pytorch/pytorch/pull/86628",
        "https://github.com/ruizhecao96/CMGAN/issues/31",
    ],
    "change": "deliberate",
    "tags": ["complex"],
    "keywords": ["istft complex input", "inverse stft real tensor"],
    "signatures": [
        "istft requires a complex-valued input tensor",
        "istft will require a complex-valued input tensor",
    ],
}

RELEASE = tuple(int(part) for part in torch.__version__.split(".")[:2])


def constant_signal_spectrum(device):
    if not hasattr(torch, "istft"):
        pytest.skip("needs torch.istft")
    pairs = torch.zeros(3, 3, 2, device=device)
    pairs[0, :, 0] = 4.0
    return pairs


def invert(spectrum):
    window = torch.ones(4, device=spectrum.device)
    samples = torch.istft(spectrum, n_fft=4, hop_length=2, window=window)
    return [round(sample, 3) for sample in samples.tolist()]


def test_real_pairs(device="cpu"):
    """Pass a real tensor of shape (frequency, frame, 2)."""
    assert invert(constant_signal_spectrum(device)) == [1.0, 1.0, 1.0, 1.0]


def test_workaround_view_as_complex(device="cpu"):
    """Convert it with view_as_complex."""
    if RELEASE < (1, 7):
        pytest.skip("needs complex input to istft")
    spectrum = torch.view_as_complex(constant_signal_spectrum(device).contiguous())
    assert invert(spectrum) == [1.0, 1.0, 1.0, 1.0]
