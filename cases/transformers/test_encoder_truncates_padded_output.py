"""TransformerEncoder shortens its output at inference

In eval mode and without gradients, the encoder packs a padded batch into a nested tensor. It padded
the result back only to the longest real sequence. Positions that were padding in every row silently
vanished, so the output was shorter than the input.
"""

import inspect
import warnings

import pytest
import torch
import torch.nn.functional as F

CASE = {
    "sources": ["https://github.com/pytorch/pytorch/issues/97111"],
    "change": "bug",
    "tags": ["silent", "fast-path"],
    "keywords": [
        "transformer encoder output shorter than input",
        "sequence length changes in eval",
        "src_key_padding_mask changes output shape",
        "enable_nested_tensor",
    ],
    "signatures": ["assert (2, 4, 8) == (2, 7, 8)"],
}


def encode(device, **options):
    layer_type = getattr(torch.nn, "TransformerEncoderLayer", None)
    if not layer_type or "batch_first" not in inspect.signature(layer_type.__init__).parameters:
        pytest.skip("needs TransformerEncoderLayer with batch_first")
    for name in options:
        if name not in inspect.signature(torch.nn.TransformerEncoder.__init__).parameters:
            pytest.skip("needs the {} argument".format(name))
    layer = layer_type(8, 2, dim_feedforward=16, batch_first=True)
    encoder = torch.nn.TransformerEncoder(layer, 1, **options).to(device).eval()
    padding = torch.arange(7, device=device) >= torch.tensor([[4], [2]], device=device)
    with torch.no_grad(), warnings.catch_warnings():
        # The notice that nested tensors are a prototype has nothing to do with the bug.
        warnings.filterwarnings("ignore", "The PyTorch API of nested tensors")
        return encoder(torch.ones(2, 7, 8, device=device), src_key_padding_mask=padding)


def test_trailing_padding(device="cpu"):
    """Encode rows of 4 and 2 tokens, padded to 7."""
    shape = tuple(encode(device).shape)
    assert shape == (2, 7, 8)


def test_workaround_no_nested_tensor(device="cpu"):
    """Pass enable_nested_tensor=False."""
    assert tuple(encode(device, enable_nested_tensor=False).shape) == (2, 7, 8)


def test_workaround_pad_the_output(device="cpu"):
    """Pad the output back to the input's length."""
    output = encode(device)
    assert tuple(F.pad(output, (0, 0, 0, 7 - output.size(1))).shape) == (2, 7, 8)
