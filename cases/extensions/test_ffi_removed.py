"""torch.utils.ffi is from before 1.0

Extensions in C were built and loaded through torch.utils.ffi. No measured release can import it, so
this is code for an older one. Its C sources must be rewritten against ATen.
"""

CASE = {
    "sources": [
        "https://github.com/MIC-DKFZ/medicaldetectiontoolkit/issues/67",
        "https://github.com/longcw/faster_rcnn_pytorch/issues/103",
    ],
    "change": "deliberate",
    "tags": ["extension"],
    "apis": ["torch.utils.ffi"],
    "signatures": ["torch.utils.ffi is deprecated", "No module named 'torch.utils.ffi'"],
    "no_workaround": (
        "Run it on torch 0.4.1 (conda create -n old -c pytorch python=3.6 pytorch=0.4.1). Or port "
        "the extension to torch.utils.cpp_extension, or use torchvision.ops for NMS and RoIs."
    ),
    "reported": [{"torch": ["0.4.0", "0.4.1"], "device": "cpu", "status": "ok"}],
}


def test_import():
    """Import from torch.utils.ffi."""
    from torch.utils.ffi import create_extension  # show

    assert callable(create_extension)
