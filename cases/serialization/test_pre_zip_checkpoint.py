"""torch.load refuses a checkpoint in the format from before zip files

torch.save switched to a zip archive long ago, but many published weights are older, or were saved
in the old format on purpose so that older releases could read them. The restricted loader that
torch.load now uses by default first refused the still older tar format, and then every file that
is not a zip archive, even one that holds only tensors.
"""

import io

import torch

CASE = {
    "sources": [
        "https://github.com/openvinotoolkit/open_model_zoo/pull/3997",
        "https://github.com/pytorch/pytorch/pull/145020",
        "https://github.com/open-mmlab/mmagic/pull/291",
    ],
    "change": "deliberate",
    "tags": ["checkpoint"],
    "keywords": [
        "old pretrained weights do not load",
        "legacy checkpoint format",
        "_use_new_zipfile_serialization",
    ],
    "signatures": [
        "Cannot use ``weights_only=True`` with a checkpoint that is not in the zipfile format",
        "Cannot use ``weights_only=True`` with files saved in the legacy .tar format",
    ],
    "cautions": {
        "test_workaround_convert_once": (
            "weights_only=False can run any code in the file: use it only on a file that you trust."
        ),
    },
}

RELEASE = tuple(int(part) for part in torch.__version__.split(".")[:2])


def old_format_file():
    file = io.BytesIO()
    options = {"_use_new_zipfile_serialization": False} if RELEASE >= (1, 6) else {}
    torch.save({"weight": torch.tensor([1.0, 2.0])}, file, **options)
    file.seek(0)
    return file


def test_plain_load():
    """Load a file of tensors saved in the old format."""
    assert torch.load(old_format_file())["weight"].tolist() == [1.0, 2.0]


def test_workaround_convert_once():
    """Load it once with weights_only=False, and save it again."""
    options = {"weights_only": False} if RELEASE >= (1, 13) else {}
    converted = io.BytesIO()
    torch.save(torch.load(old_format_file(), **options), converted)
    converted.seek(0)
    assert torch.load(converted)["weight"].tolist() == [1.0, 2.0]
