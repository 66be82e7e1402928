"""gather's index has fewer dimensions than its input

gather does not broadcast: the index needs as many dimensions as the tensor. Code from before 0.2
meets this because max and sum kept the reduced dimension then. They now drop it, unless they are
given keepdim=True.
"""

import torch

CASE = {
    "sources": [
        "https://github.com/dxyang/DQN_pytorch/issues/2",
        "https://github.com/dxyang/DQN_pytorch/pull/3",
        "https://github.com/pytorch/pytorch/issues/41532",
    ],
    "change": "misuse",
    "tags": ["shape"],
    "keywords": ["unsqueeze actions before gather"],
    "signatures": [
        "Index tensor must have same dimensions as input tensor",
        "Index tensor must have the same number of dimensions as input tensor",
    ],
}


def values_and_index(device):
    return torch.tensor([[1.0, 2.0], [3.0, 4.0]], device=device), torch.tensor(
        [1, 0], device=device
    )


def test_gather(device="cpu"):
    """Gather from a matrix with a 1-D index."""
    q_values, actions = values_and_index(device)
    chosen = q_values.gather(-1, actions)  # show
    assert chosen.view(-1).tolist() == [2.0, 3.0]


def test_workaround_unsqueeze(device="cpu"):
    """Give the index its missing dimension."""
    q_values, actions = values_and_index(device)
    chosen = q_values.gather(-1, actions.unsqueeze(-1))  # show
    assert chosen.view(-1).tolist() == [2.0, 3.0]
