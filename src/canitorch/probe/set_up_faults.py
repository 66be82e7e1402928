"""Tells a failure that comes from the cell's set-up, and so is no verdict on torch."""

import os
import re
import sys
import sysconfig
from typing import Optional

from .events import Json

NEEDS_CUDA = "needs CUDA: use --device cuda"
TOO_NEW = "syntax too new for "
NO_CUDA = re.compile(
    "no NVIDIA driver|No CUDA GPUs are available|no CUDA-capable device|not compiled with CUDA"
    "|CUDA driver version is insufficient|NVIDIA driver on your system is too old"
    "|deserialize object on a CUDA device|Cannot initialize CUDA|not linked with support for cuda"
    "|Cannot access accelerator device|only supported with GPUs|libcuda\\.so"
    "|type torch\\.cuda\\.\\w+ not available",
    re.IGNORECASE,
)
ASKS_FOR_CUDA = re.compile(r"assert torch\.cuda\.(is_available|device_count)\(\)")
# These parse on any Python, and then fail as annotations such as list[int] and int | None.
NEWER_ANNOTATION = re.compile(
    r"'(type|ABCMeta)' object is not subscriptable"
    r"|unsupported operand type\(s\) for \|: '(type|[\w.]*_TensorMeta|\w*GenericAlias)'"
)
SHIPPED_WITH_TORCH = ("torch", "caffe2", "functorch", "torchgen")
PYTHON = "Python {}.{}".format(*sys.version_info)
OTHER_PYTHON = ": pick another with --python-version"


def set_up_fault(error: Json, device: str) -> Optional[str]:
    """`error` is as user_errors.py describes it."""
    kind, message = error["exception"], error["message"]
    asserts_cuda = kind == "AssertionError" and ASKS_FOR_CUDA.match(error["statement"])
    if device == "cpu" and (NO_CUDA.search(message) or asserts_cuda):
        return NEEDS_CUDA
    if _is_newer_syntax(error):
        return TOO_NEW + PYTHON + OTHER_PYTHON
    name = error.get("name") or ""
    package = name.partition(".")[0]
    if kind == "ModuleNotFoundError" and name == package and name not in ("", *SHIPPED_WITH_TORCH):
        return "needs the module {}: add its package with --with".format(name)
    if kind in ("PackageNotFoundError", "DistributionNotFound"):
        return "needs an installed package: add it with --with ({})".format(message[:200])
    if kind == "ImportError" and _is_standard(error.get("path") or ""):
        return "needs more of {} than {} has{}".format(name, PYTHON, OTHER_PYTHON)
    return None


def _is_newer_syntax(error: Json) -> bool:
    if error["exception"] in ("SyntaxError", "IndentationError", "TabError"):
        # Not a string that was compiled, as TorchScript and torch.fx do.
        file = error.get("filename") or ""
        in_f_string = file == "<fstring>"
        return in_f_string or (os.path.isfile(file) and "/site-packages/torch/" not in file)
    is_old = sys.version_info < (3, 10)
    return is_old and bool(NEWER_ANNOTATION.match(error["message"]))


def _is_standard(path: str) -> bool:
    return path.startswith(sysconfig.get_path("stdlib")) and "-packages/" not in path
