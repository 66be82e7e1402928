"""T_co can no longer be imported from torch.utils.data

T_co was the type variable behind Dataset and DataLoader. Libraries import it to annotate their own
datasets and samplers, although it is not part of the public API. It was renamed with a leading
underscore.
"""

import typing

import pytest
import torch

CASE = {
    "sources": [
        "https://github.com/thuml/Transfer-Learning-Library/issues/274",
        "https://github.com/huggingface/lighteval/issues/633",
    ],
    "change": "deliberate",
    "tags": ["import", "private-api", "removed"],
    "keywords": ["T_co import error", "dataset type variable"],
    "apis": ["torch.utils.data.dataset.T_co"],
    "signatures": ["cannot import name 'T_co' from 'torch.utils.data."],
}

RELEASE = tuple(int(part) for part in torch.__version__.split(".")[:2])


def test_import():
    """Import T_co from torch.utils.data.dataset."""
    if RELEASE < (1, 7):
        pytest.skip("needs a generic Dataset")
    from torch.utils.data.dataset import T_co

    assert T_co.__covariant__


def test_workaround_own_variable():
    """Declare the type variable yourself."""
    if RELEASE < (1, 7):
        pytest.skip("needs a generic Dataset")
    from torch.utils.data import Dataset

    T_co = typing.TypeVar("T_co", covariant=True)
    assert Dataset[T_co].__parameters__ == (T_co,)
