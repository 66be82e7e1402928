"""A uint8 mask is combined with a comparison's result

Code from before bool keeps a mask as uint8, and joins comparisons to it with torch.max. Those now
return bool, and several releases take no two dtypes there.
"""

import torch

CASE = {
    "sources": ["https://github.com/sgrvinod/a-PyTorch-Tutorial-to-Object-Detection/pull/23"],
    "change": "deliberate",
    "tags": ["bool"],
    "keywords": ["byte but got bool", "suppress overlap"],
    "signatures": [
        "Expected object of scalar type Byte but got scalar type Bool for argument #2 'other'",
        "Expected object of scalar type unsigned char but got scalar type bool for argument",
    ],
}


def test_max_of_both(device="cpu"):
    """Join a comparison to a uint8 mask with torch.max."""
    overlap = torch.tensor([0.1, 0.9], device=device)
    suppress = torch.zeros(2, dtype=torch.uint8, device=device)
    suppress = torch.max(suppress, overlap > 0.5)  # show
    assert suppress.tolist() == [0, 1]


def test_workaround_same_dtype(device="cpu"):
    """Give the comparison the mask's dtype."""
    overlap = torch.tensor([0.1, 0.9], device=device)
    suppress = torch.zeros(2, dtype=torch.uint8, device=device)
    suppress = torch.max(suppress, (overlap > 0.5).to(suppress.dtype))  # show
    assert suppress.tolist() == [0, 1]
