"""An autograd Function with a non-static forward cannot be called

Custom Functions were once written like modules: make an instance, keep state on self, and call it.
That style warned and then stopped working. forward and backward are now static methods that take a
context, and the class is called through apply.
"""

import torch

CASE = {
    "sources": ["https://github.com/josipd/torch-two-sample/pull/6"],
    "change": "deliberate",
    "tags": ["removed"],
    "keywords": ["old style autograd function", "custom function staticmethod", "function apply"],
    "signatures": [
        "Legacy autograd function with non-static forward method is deprecated",
        "should not be instantiated. Methods on autograd functions*are all static",
    ],
}


class LegacyTriple(torch.autograd.Function):
    def forward(self, x):
        return x * 3

    def backward(self, grad):
        return grad * 3


class Triple(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        return x * 3

    @staticmethod
    def backward(ctx, grad):
        return grad * 3


def value_and_gradient(function, device):
    x = torch.tensor([2.0], device=device, requires_grad=True)
    y = function(x)
    y.sum().backward()
    return y.item(), x.grad.item()


def test_call_instance(device="cpu"):
    """Call an instance of the Function."""
    assert value_and_gradient(LegacyTriple(), device) == (6.0, 3.0)


def test_workaround_static_methods(device="cpu"):
    """Make forward and backward static, and call apply."""
    assert value_and_gradient(Triple.apply, device) == (6.0, 3.0)
