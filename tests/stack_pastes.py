"""Model-written errors around torch, each with words that its answer must hold."""

NMS = "RuntimeError: operator torchvision::nms does not exist"
NO_WHEEL = "ERROR: Could not find a version that satisfies the requirement torch=="
OTHERS = [
    (
        "No matching distribution found for torchvision==0.10.0\n"
        "(from versions: 0.1.6, 0.2.2, 0.2.2.post3, 0.17.0, 0.17.1, 0.18.0)",
        "and yours is 3.12",
    ),
    (NMS, "not built for the torch beside it"),
    (f"{NO_WHEEL}1.4.0", "Yours is not among them"),
    (f"{NO_WHEEL}2.1.2+${{DEVICE}}", "holds the variable DEVICE"),
    ("No matching distribution found for torchvision==$VISION", "holds the variable VISION"),
    ("RuntimeError: Numpy is not available", "numpy<2"),
    (
        "RuntimeError: CUDA error: no kernel image is available for execution",
        "no code for your GPU",
    ),
    ("AssertionError: Torch not compiled with CUDA enabled", "--index-url"),
    (f"{NMS}\ntorch 2.4.1\ntorchvision 0.20.1", "torch==2.4.1 torchvision==0.19.1"),
    (f"{NMS}\ntorch==2.4.1+cpu\ntorchvision==0.19.1", "likely two builds"),
    (f"{NO_WHEEL}1.13.1 (from versions: 2.5.0, 2.5.1, 2.6.0)", "yours is 3.13"),
    (f"{NO_WHEEL}2.4.0 (from versions: 2.2.0, 2.2.1, 2.2.2)", "no macos-x86_64 wheel"),
    (f"{NO_WHEEL}1.9.0+cu111 (from versions: 1.7.1, 1.8.0, 1.8.1, 1.9.0)", "/cu111"),
    (
        "Because torch==2.0.1 has no wheels with a matching Python ABI tag (e.g., `cp312`)",
        "yours is 3.12",
    ),
    (
        "torchaudio 2.1.0 requires torch==2.1.0, but you have torch 2.3.1 which is incompatible.",
        "torch==2.3.1 torchaudio==2.3.1",
    ),
    ("Found GPU0 NVIDIA GeForce GTX 1080 Ti which is of cuda capability 6.1.", "torch==2.7.1"),
    ("The NVIDIA driver on your system is too old (found version 11040).", "torch==2.0.1"),
    ("macOS 14 (arm64)\nGeForce GTX 1080 Ti which is of cuda capability 6.1.", "torch==2.7.1"),
    ("Apple M2\nNVIDIA driver on your system is too old (found version 11040)", "torch==2.0.1"),
    ("RuntimeError: Dynamo is not supported on Python 3.12+", "torch==2.4.1"),
    ("ATen.h:4:2: error: #error C++17 or later compatible compiler is required", "-std=c++17"),
    ("fatal error: torch/extension.h: No such file or directory", "include_paths"),
    ("PyTorch version: 2.5.1\nRuntimeError: Numpy is not available", "usual cause is not yours"),
    ("AttributeError: module 'torchaudio' has no attribute 'list_audio_backends'", "torch==2.8.0"),
    ("TypeError: Resize.__init__() got an unexpected keyword argument 'antialias'", "0.10."),
    (
        "RuntimeError: The detected CUDA version (12.1) mismatches the version that was used to "
        "compile\nPyTorch (11.3).",
        "torch==2.4.1",
    ),
    ("RuntimeError: CUDA error: invalid device function", "no code for your GPU"),
    ("ImportError: cannot import name 'PILLOW_VERSION' from 'PIL'", "pillow<7"),
    ("A module that was compiled using NumPy 1.x cannot be run in NumPy 2.0.0", "does not say"),
    ("ValueError: we now require users to upgrade torch to at least v2.6 to", "torch==2.6.0"),
    ("Disabling PyTorch because PyTorch >= 2.1 is required\nNameError: a", "torch==2.1.2"),
    ("ImportError: MyLayer requires PyTorch 1.13 or later.", "torch==1.13.1"),
    ('File "/e/python3.12/a.py"\nRuntimeError: this needs torch>=1.9.0', "torch==2.2.2"),
    ("ImportError: this requires torch-scatter>=2.1", '"torch-scatter>=2.1"'),
    ("RuntimeError: Python 3.16+ not yet supported for torch.compile", "--python-version 3.16"),
    ("a 1.0 requires torch==2.1.2, but you have torch 2.2.0+cu118 which is", "torch==2.2.0"),
    ("a 1.0 requires numpy<2, but you have numpy 2.0.1 which is incompatible", '"numpy<2"'),
    ("MMCV==2.0.0 is used but incompatible. Please install mmcv>=1.3.8, <=1.5.0", "mmcv-full>="),
    ("MMCV==2.2.0 is used but incompatible. Please install mmcv>=2.0.0, <2.2.0", '"mmcv>=2.0.0,'),
    ("ImportError: cannot import name 'Mapping' from 'collections'", "collections.abc.Mapping"),
    ("ModuleNotFoundError: No module named 'imp'", "Python 3.12 removed imp"),
    ("ValueError: mutable default <class 'timm.a.B'> for field c is not allowed", "your timm"),
    ("AttributeError: module 'numpy' has no attribute 'float'", "numpy<1.24"),
    ("RuntimeError: element 0 of variables tuple is volatile", "torch==1.0.1"),
    ('OSError: [WinError 126] Error loading "C:\\e\\torch\\lib\\fbgemm.dll"', "stack 2.4.1"),
    ("The conflict is caused by: a 1.8 depends on torch<1.10.0 and >=1.4", 'stack "<1.10.0"'),
    ("ImportError: logging requires TensorBoard version 1.15 or above", '"TensorBoard>=1.15"'),
    ("timm 1.0 requires torch>=1.7, but you have torch 1.4.0 which is incompatible", "h==1.7.1"),
]
UNANSWERED = [
    ("Warning: the fast path requires torch>=2.1\nKeyError: 'a'", "canitorch try"),
    ("ImportError: a requires torch>=2.1. Falling back.\nKeyError: 'a'", "canitorch try"),
    ("RuntimeError: cuFFT error: CUFFT_INTERNAL_ERROR", "canitorch doctor"),
    ("ImportError: libGL.so.1: cannot open shared object file", "canitorch doctor"),
    ("ImportError: cv2.so: undefined symbol: _ZN2cv3MatC1Ev", "canitorch doctor"),
    ("ERROR: No matching distribution found for torch-scatter==2.0.9", "canitorch stack"),
    ("a.cpp:1:10: fatal error: cuda_runtime.h: No such file or directory", "canitorch stack"),
    (
        "A module that was compiled using NumPy 1.x cannot be run in NumPy 2.0.0\n"
        'File "/e/site-packages/torch/a.py"\nFile "/e/site-packages/pandas/b.py"\nImportError: x',
        "canitorch try",
    ),
    ("RuntimeError: CUDA out of memory.", "whatever the release"),
]
