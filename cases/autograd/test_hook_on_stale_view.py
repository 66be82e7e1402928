"""register_hook crashes on a view edited through another view

After an in-place edit through an alias, a view's grad_fn is rebuilt the next time it is read, and
that clears its hooks. register_hook created its table of hooks first and read grad_fn second, then
used the table that had just been cleared. Wrappers that hook a module's output, such as FSDP, can
meet this.
"""

import torch

CASE = {
    "sources": [
        "https://github.com/pytorch/pytorch/issues/196459",
        "https://github.com/pytorch/pytorch/pull/196514",
    ],
    "change": "bug",
    "tags": ["crash", "in-place"],
    "keywords": ["register_hook segfault", "fsdp segmentation fault on view output"],
    "signatures": ["killed by SIGSEGV"],
}


def edited_view(device):
    view = (torch.ones(1, 2, device=device, requires_grad=True) * 2).view(2)
    view[:1].add_(3)
    return view


def hooked_gradients(view):
    seen = []
    view.register_hook(lambda gradient: seen.append(gradient.tolist()))
    (view * 4).sum().backward()
    return seen


def test_register_hook(device="cpu"):
    """Register a hook right after editing a slice of the view."""
    assert hooked_gradients(edited_view(device)) == [[4.0, 4.0]]


def test_workaround_read_grad_fn(device="cpu"):
    """Read grad_fn once before registering the hook."""
    view = edited_view(device)
    view.grad_fn
    assert hooked_gradients(view) == [[4.0, 4.0]]
