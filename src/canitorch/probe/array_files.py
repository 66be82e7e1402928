"""A file of tensors or arrays as text, with a line for each, so that releases can be compared."""

import argparse
import inspect
import io
import math
import pickle
import zipfile
from typing import Any, Iterator, List, Mapping

from .isolation import Report

MOST_VALUES = 50000
ADDRESS = 1 << 40  # old optimizers save each parameter's id()


def report_as_text(files: Mapping[str, bytes], report: Report) -> None:
    for name, content in files.items():
        try:
            text = "\n".join(_lines("", _loaded(content), [MOST_VALUES]))
        except Exception:  # it is then named as not compared
            continue
        report([name, text])


def _loaded(content: bytes) -> Any:
    is_zip = content.startswith(b"PK")
    members = zipfile.ZipFile(io.BytesIO(content)).namelist() if is_zip else ["-"]
    if content.startswith(b"\x93NUMPY") or all(each.endswith(".npy") for each in members):
        import numpy

        return numpy.load(io.BytesIO(content), allow_pickle=True)
    if not is_zip and b"protocol_version" not in content[:64]:
        return pickle.loads(content)
    import torch

    if any(each.endswith("/constants.pkl") for each in members):
        return torch.jit.load(io.BytesIO(content), map_location="cpu")
    has_switch = "weights_only" in inspect.signature(torch.load).parameters
    return torch.load(io.BytesIO(content), "cpu", **{"weights_only": False} if has_switch else {})


def _lines(key: str, value: Any, room: List[int]) -> Iterator[str]:
    room[0] -= _size(value)
    if room[0] < 0:
        raise ValueError("too many values")
    if value is None or isinstance(value, (bool, int, float, str, bytes)):
        yield "{} {!r}".format(key, "<id>" if _is_address(value) else value).strip()
    elif hasattr(value, "dtype") and hasattr(value, "shape"):
        dtype = str(value.dtype).replace("torch.", "")
        yield "{} {} {} [{}]".format(key, dtype, tuple(value.shape), _numbers(value)).strip()
    elif hasattr(value, "state_dict"):
        yield from _lines(key, value.state_dict(), room)
    else:
        parts = vars(value) if isinstance(value, argparse.Namespace) else value
        pairs = enumerate(parts) if isinstance(parts, (list, tuple)) else parts.items()
        for at, (name, part) in enumerate(pairs):
            name = at if _is_address(name) else name
            yield from _lines("{}.{}".format(key, name).lstrip("."), part, room)


def _size(value: Any) -> int:
    size = 1
    for each in getattr(value, "shape", ()):
        size *= each
    return size


def _is_address(value: Any) -> bool:
    return type(value) is int and value > ADDRESS and not value % 8


def _numbers(array: Any) -> str:
    """Floats to a millionth of the largest. Beside that, what is finer is rounding."""
    array = array.to_dense() if getattr(array, "is_sparse", False) else array
    array = array.dequantize() if getattr(array, "is_quantized", False) else array
    values = array.reshape(-1).tolist()
    if values and isinstance(values[0], complex):
        values = [part for each in values for part in (each.real, each.imag)]
    if not all(isinstance(each, float) for each in values):
        return ", ".join(map(repr, values))
    largest = max((abs(each) for each in values if math.isfinite(each)), default=0) or 1
    decimals = max(4, 6 - math.ceil(math.log10(largest)))
    return ", ".join("{:.{}f}".format(each, decimals) for each in values)
