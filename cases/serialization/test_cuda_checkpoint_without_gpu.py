"""A checkpoint saved on a GPU, loaded without one

A checkpoint records the device of each tensor, and torch.load puts it back there. That fails on a
machine with no GPU, with a CPU-only build, or with a driver that torch cannot use. The checks make
such a file without a GPU, by labelling CPU data as cuda:0 while saving it.
"""

import io

import torch

CASE = {
    "sources": ["https://github.com/hkchengrex/Cutie/issues/37"],
    "change": "misuse",
    "tags": ["checkpoint", "device-mismatch"],
    "keywords": ["load gpu model on cpu", "map_location", "cpu only machine checkpoint"],
    "signatures": [
        "Attempting to deserialize object on a CUDA device but torch.cuda.is_available() is False"
    ],
}


def gpu_checkpoint(monkeypatch):
    file = io.BytesIO()
    with monkeypatch.context() as patch:
        patch.setattr(torch.serialization, "location_tag", lambda storage: "cuda:0")
        torch.save({"weight": torch.tensor([1.0, 2.0])}, file)
    file.seek(0)
    return file


def test_plain_load(monkeypatch):
    """Call torch.load with no map_location."""
    assert torch.load(gpu_checkpoint(monkeypatch))["weight"].tolist() == [1.0, 2.0]


def test_workaround_map_to_cpu(monkeypatch):
    """Pass map_location="cpu"."""
    checkpoint = torch.load(gpu_checkpoint(monkeypatch), map_location="cpu")
    assert checkpoint["weight"].tolist() == [1.0, 2.0]
