"""TransformerEncoder passes is_causal to a custom layer

nn.TransformerEncoder calls each layer with the arguments of torch's own TransformerEncoderLayer.
When that gained is_causal, the encoder began to pass it always, so a layer whose forward copies
the older signature is refused.
"""

import pytest
import torch

CASE = {
    "sources": [
        "https://github.com/gzerveas/mvts_transformer/issues/48",
        "https://github.com/Snowad14/Raw-Novel-Translation/issues/1",
    ],
    "change": "deliberate",
    "tags": ["subclass"],
    "keywords": ["custom transformer encoder layer", "unexpected is_causal"],
    "signatures": [
        "Layer.forward() got an unexpected keyword argument 'is_causal'",
        "TypeError: forward() got an unexpected keyword argument 'is_causal'",
    ],
}

RELEASE = tuple(int(part) for part in torch.__version__.split(".")[:2])


def encode(make_layer, device):
    if not hasattr(torch.nn, "TransformerEncoder"):
        pytest.skip("needs nn.TransformerEncoder")
    options = {"enable_nested_tensor": False} if RELEASE >= (1, 12) else {}
    encoder = torch.nn.TransformerEncoder(make_layer(), 2, **options).to(device)
    return encoder(torch.ones(1, 1, 2, device=device)).view(-1).tolist()


class OldLayer(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.self_attn = torch.nn.MultiheadAttention(2, 1)

    def forward(self, src, src_mask=None, src_key_padding_mask=None):
        return src * 2


class OpenLayer(OldLayer):
    def forward(self, src, src_mask=None, src_key_padding_mask=None, is_causal=False):
        return src * 2


def test_old_signature(device="cpu"):
    """Stack a layer whose forward has no is_causal."""
    assert encode(OldLayer, device) == [4.0, 4.0]


def test_workaround_accept_argument(device="cpu"):
    """Add is_causal=False to the layer's forward."""
    assert encode(OpenLayer, device) == [4.0, 4.0]
