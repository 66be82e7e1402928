"""stft needs return_complex for real input

stft used to return real and imaginary parts in a last axis of size 2. It is moving to complex
tensors, and the caller now has to say which is wanted. view_as_real turns the complex result back
into the old layout.
"""

import inspect

import pytest
import torch

CASE = {
    "sources": ["https://github.com/NVIDIA/DeepLearningExamples/issues/1286"],
    "change": "deliberate",
    "tags": ["fft"],
    "keywords": ["stft return_complex", "mel spectrogram error", "old audio code stft"],
    "apis": ["torch.stft"],
    "signatures": [
        "stft requires the return_complex parameter be given for real inputs",
        "stft will soon require the return_complex parameter be given for real inputs",
        "stft will require the return_complex parameter be explicitly",
        "stft with return_complex=False is deprecated",
    ],
    "cautions": {
        "test_workaround_return_real": (
            "Deprecated too: its warning says that it will stop working."
        ),
    },
}


def stft(device, **options):
    if torch.__version__.startswith("0.4.0"):
        pytest.skip("needs the n_fft argument")
    if options and "return_complex" not in inspect.signature(torch.stft).parameters:
        pytest.skip("needs the return_complex argument")
    window = torch.hann_window(16).to(device)
    return torch.stft(torch.ones(64, device=device), n_fft=16, window=window, **options)


def assert_old_layout(frames):
    assert (tuple(frames.shape), round(frames[0, 0, 0].item(), 3)) == ((9, 17, 2), 8.0)


def test_real_input(device="cpu"):
    """Call stft without return_complex."""
    assert_old_layout(stft(device))


def test_workaround_view_as_real(device="cpu"):
    """Pass return_complex=True, and call view_as_real on the result."""
    frames = stft(device, return_complex=True)
    assert_old_layout(torch.view_as_real(frames))


def test_workaround_return_real(device="cpu"):
    """Pass return_complex=False."""
    assert_old_layout(stft(device, return_complex=False))
