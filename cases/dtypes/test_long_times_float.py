"""An integer tensor multiplied by a fraction

Old releases cast the Python number to the tensor's type first, so 0.5 became 0 and the product was
silently zero. Later ones promote the result to float. In place there is no room for that, so it is
refused. Averaging a state_dict meets this, because BatchNorm keeps a Long counter among its
floats.
"""

import torch

CASE = {
    "sources": [
        "https://github.com/espnet/espnet/pull/487",
        "https://github.com/AI-secure/DBA/issues/1",
        "https://github.com/rwth-i6/returnn/pull/1509",
    ],
    "change": "deliberate",
    "tags": ["silent", "type-promotion", "in-place"],
    "keywords": [
        "long tensor times float is zero",
        "ema num_batches_tracked",
        "federated averaging cast error",
    ],
    "signatures": [
        "result type Float can't be cast to the desired output type Long",
        "assert [0] == [150]",
    ],
    "cautions": {
        "test_workaround_through_double": (
            "Copying back into the integer tensor drops any fraction."
        ),
    },
}


def test_product(device="cpu"):
    """Multiply a Long tensor by 0.5."""
    assert (torch.tensor([300], device=device) * 0.5).tolist() == [150]


def test_product_in_place(device="cpu"):
    """Multiply it in place, as a running average of weights does."""
    counter = torch.tensor([300], device=device)
    counter *= 0.5
    assert counter.tolist() == [150]


def test_workaround_through_double(device="cpu"):
    """Compute in floating point, and copy the result back."""
    counter = torch.tensor([300], device=device)
    counter.copy_(counter.double() * 0.5)
    assert counter.tolist() == [150]
