"""is_causal=True alone does not mask a Transformer layer

In nn.TransformerEncoderLayer, is_causal is only a hint that src_mask is the causal mask. Given no
mask, the layer either raises or attends to every position, depending on the release and on whether
it takes its inference fast path. A model that sees later tokens this way looks far better than it
is.
"""

import pytest
import torch

CASE = {
    "sources": [
        "https://github.com/pytorch/pytorch/issues/96941",
        "https://github.com/pytorch/pytorch/pull/97214",
    ],
    "change": "bug",
    "tags": ["silent", "attention"],
    "keywords": [
        "is_causal has no effect",
        "transformer sees future tokens",
        "causal mask ignored",
    ],
    "signatures": ["Need attn_mask if specifying the is_causal hint", "assert 'leaks' == 'causal'"],
}

RELEASE = tuple(int(part) for part in torch.__version__.split(".")[:2])


def sees_future(device, inference, **options):
    if RELEASE < (2, 0):
        pytest.skip("needs the is_causal argument")
    torch.manual_seed(0)
    layer = torch.nn.TransformerEncoderLayer(4, 2, 4, dropout=0.0, batch_first=True)
    layer.to(device).eval()
    first = [1.0, 0.0, 2.0, 0.0]
    pair = [[first, [0.0, 3.0, 0.0, 1.0]], [first, [5.0, -4.0, 1.0, 2.0]]]
    with torch.set_grad_enabled(not inference):
        output = layer(torch.tensor(pair, device=device), **options)
    leak = (output[0, 0] - output[1, 0]).abs().max().item()
    return "leaks" if leak > 1e-3 else "causal"


def test_hint_alone(device="cpu"):
    """Pass is_causal=True and no mask."""
    assert sees_future(device, inference=False, is_causal=True) == "causal"


def test_hint_alone_in_inference(device="cpu"):
    """The same under no_grad."""
    assert sees_future(device, inference=True, is_causal=True) == "causal"


def test_workaround_pass_mask(device="cpu"):
    """Pass the causal mask itself."""
    mask = torch.ones(2, 2, device=device).triu(1) > 0
    assert sees_future(device, inference=False, src_mask=mask) == "causal"
    assert sees_future(device, inference=True, src_mask=mask) == "causal"
