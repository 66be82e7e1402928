"""Errors about names and saved files, with words of the right answer. The frames are invented."""

NO = "AttributeError: '{}' object has no attribute '{}'".format
LACKS = "AttributeError: module '{}' has no attribute '{}'".format
IN_MODULE = 'File "/e/torch/nn/modules/module.py", line 9, in __getattr__\n'
ANSWERED = [
    (LACKS("torch", "argsort"), "your torch is probably older than 1.0"),
    (f"torch 2.1.0\n{LACKS('torch', 'argsort')}", "probably finds something else"),
    (f'File "/e/python3.10/a.py"\n{LACKS("torch", "argsort")}', "probably finds something else"),
    (LACKS("torch", "manual_seed"), "probably finds something else"),
    (NO("Variable", "item"), "torch.Tensor.item is there on every"),
    (LACKS("torch", "gels"), "to torch.lstsq, and from there to torch.linalg.lstsq"),
    (f"torch 1.5.0\n{LACKS('torch', 'gels')}", "points to torch.lstsq. Compare"),
    ("ImportError: cannot import name 'rfft' from 'torch'", "torch.fft"),
    ("from torch.amp import a, GradScaler\nImportError: cannot import name GradScaler", "amp.Grad"),
    ("ImportError: cannot import name '_attention_scale'", "names no module. If it is torch's"),
    ("x = F.gelu(x)\nAttributeError: 'module' object has no attribute 'gelu'", "functional.gelu"),
    ("AssertionError: Unknown attribute fp32_precision", "there on 2.9.0-"),
    (LACKS("torch.backends.cudnn", "conv"), "there on 2.9.0-"),
    ("AttributeError: torch._dynamo.config.recompile_limit does not exist", "and not on 1.0.0-2.6"),
    ("'torch.onnx' has no attribute 'dynamo_export'", "dynamo_export is there on 2.1.0-"),
    ("module torch has no attribute frombuffer", "there on 1.10.0-"),
    (NO("MyDistributedDataParallel", "_module_copies"), "DistributedDataParallel objects have"),
    ("TypeError: zero_grad() takes 1 positional argument but 2 were given", "in set_to_none"),
    (
        "TypeError: _worker_loop() missing 2 required positional arguments: 'a' and 'shared_seed'",
        "names no module. If it is torch's: torch.utils.data._utils.worker._worker_loop takes",
    ),
    (NO("StepLR", "verbose"), "StepLR objects have verbose on 1.7.0-2.6.0"),
    (IN_MODULE + NO("MyNet", "requires_grad_"), "Module objects have requires_grad_ on 1.2.0-"),
    (NO("BatchNorm1d", "track_running_stats"), "pickled whole by a torch older than 1.0"),
    (NO("GELU", "approximate"), "saved on 1.4.0-1.11.0 give this error on 1.12.0-"),
    (NO("Conv1d", "padding_mode"), "pickled whole"),
    (NO("Bottleneck", "_non_persistent_buffers_set"), "give this error on 1.6.0,"),
    ("AttributeError: Can't get attribute 'SiLU' on <module 'torch.nn' from 'a'>", "file needs it"),
    ("ModuleNotFoundError: No module named 'numpy._core'", "numpy>=1.26.4,<2"),
    ("RuntimeError: a.pth is a zip archive (did you mean to use torch.jit.load()?)", "==1.5.1"),
    ("File \"e\\torch\\optim\\adagrad.py\", line 9, in step\nKeyError: 'eps'", "(Adagrad)"),
    ("AttributeError: 'module' object has no attribute 'no_grad'", "If it is torch's: torch.no_g"),
    ("AttributeError: 'module' object has no attribute 'as_tensor'", "probably older than 1.0"),
    (LACKS("torchvision.transforms", "Resize"), "your torchvision is probably older than 0.2.2"),
    (LACKS("torchvision", "models"), "`import torchvision` probably finds something else"),
    (
        NO("MyOptimizer", "_cuda_graph_capture_health_check"),
        "If that class derives from torch's: torch.optim.Optimizer._cuda_graph",
    ),
    (NO("MyNet", "register_full_backward_hook"), "Module.register_full_backward_hook is there on"),
]
UNANSWERED = [
    (NO("NoneType", "register_full_backward_hook"), "try"),
    (NO("MyNet", "load_state_dict"), "try"),
    ("AttributeError: 'module' object has no attribute 'global_variables_initializer'", "try"),
    (
        "TypeError: randn() received an invalid combination of arguments - got (torch.Size, "
        "dtype=torch.dtype, generator=RandomState), but expected one of:",
        "try",
    ),
    (NO("Tensor", "numpy"), "try"),
    (f'File "/e/tensorflow/ops.py"\nimport torch\n{NO("Tensor", "numpy")}', "try"),
    (NO("Sequential", "eval"), "try"),
    (NO("LSTM", "hidden_size"), "try"),
    (IN_MODULE + NO("MyNet", "_modules"), "try"),
    (NO("Encoder", "batch_first"), "try"),
    ("AttributeError: partially initialized module 'torch' has no attribute 'argsort'", "try"),
    ("from mine import _attention_scale\nImportError: cannot import name _attention_scale", "try"),
    (IN_MODULE + "KeyError: 'eps'", "try"),
    ("TypeError: forward() missing 1 required positional argument: 'key'", "try"),
    ("TypeError: step() takes 1 positional argument but 2 were given", "try"),
    (
        'File "/e/torch/_utils.py", line 9, in reraise\nFile "data.py", line 3, in load\n'
        "ValueError: too many values to unpack (expected 2)",
        "try",
    ),
    ("_pickle.UnpicklingError: invalid load key, '<'.", "canitorch check FILE"),
    (
        "_pickle.UnpicklingError: Weights only load failed. WeightsUnpickler error: "
        "Unsupported operand 118",
        "canitorch check FILE",
    ),
    ("RuntimeError: unexpected EOF, expected 5 more bytes.", "canitorch check FILE"),
]
