"""register_pytree_node is missing, or its old name warns

Libraries register their output classes with torch's private pytree module as they are imported.
The function lost its leading underscore at one point, and the old name was deprecated. A library
newer than the installed torch fails at import, and an older one warns.
"""

import pytest

CASE = {
    "sources": [
        "https://github.com/QwenLM/Qwen3-VL/issues/795",
        "https://github.com/norse/norse/pull/393",
    ],
    "change": "deliberate",
    "tags": ["import", "private-api"],
    "keywords": [
        "import transformers fails",
        "transformers too new for torch",
        "pytree deprecated warning",
    ],
    "apis": [
        "torch.utils._pytree.register_pytree_node",
        "torch.utils._pytree._register_pytree_node",
    ],
    "signatures": [
        "module 'torch.utils._pytree' has no attribute 'register_pytree_node'",
        "torch.utils._pytree._register_pytree_node*is deprecated",
    ],
}


def leaves_after(register, pytree):
    class Output:
        def __init__(self, values):
            self.values = values

    register(Output, lambda output: (output.values, None), lambda values, _: Output(values))
    return pytree.tree_flatten(Output([1, 2]))[0]


def need_pytree():
    return pytest.importorskip("torch.utils._pytree", reason="needs torch.utils._pytree")


def test_new_name():
    """Call register_pytree_node."""
    pytree = need_pytree()
    assert leaves_after(pytree.register_pytree_node, pytree) == [1, 2]


def test_old_name():
    """Call _register_pytree_node."""
    pytree = need_pytree()
    assert leaves_after(pytree._register_pytree_node, pytree) == [1, 2]


def test_workaround_whichever_exists():
    """Prefer the new name, and fall back on the old."""
    pytree = need_pytree()
    register = getattr(pytree, "register_pytree_node", None) or pytree._register_pytree_node
    assert leaves_after(register, pytree) == [1, 2]
