"""The files that a script wrote: to compare between releases, or to carry to another cell."""

import base64
import os
import stat
from functools import partial
from typing import Dict, List, Mapping, Optional, Tuple

from .events import Json
from .isolation import run_isolated

Stamps = Dict[str, Tuple[int, int]]

OF_ARRAYS = (b"PK\x03\x04", b"\x80", b"\x93NUMPY")  # a zip, a pickle, a NumPy array
MOST_COMPARED = 50
LARGEST_COMPARED = 1000000
LOADING_SECONDS = 120


def stamps_under(folder: str) -> Stamps:
    """By absolute path."""
    stamps = {}
    for parent, folders, names in os.walk(folder):
        folders[:] = [each for each in folders if each not in ("__pycache__", ".pytest_cache")]
        for path in (os.path.join(parent, name) for name in names):
            status = os.lstat(path)
            if stat.S_ISREG(status.st_mode):
                stamps[path] = status.st_size, status.st_mtime_ns
    return stamps


def changed_since(before: Stamps, folder: str) -> List[str]:
    return [path for path, stamp in stamps_under(folder).items() if before.get(path) != stamp]


def carried(paths: List[str], folder: str, most_files: int, most_bytes: int) -> Optional[Json]:
    if len(paths) > most_files or sum(map(os.path.getsize, paths)) > most_bytes:
        return None
    return {os.path.relpath(each, folder): base64.b64encode(read(each)).decode() for each in paths}


def small_contents(paths: Mapping[str, str]) -> Dict[str, Optional[bytes]]:
    """By name. None for a file past the limits."""
    return {
        name: read(paths[name])
        if at < MOST_COMPARED and os.path.getsize(paths[name]) <= LARGEST_COMPARED
        else None
        for at, name in enumerate(sorted(paths))
    }


def as_texts(contents: Mapping[str, Optional[bytes]]) -> List[Json]:
    """A `name`, a `kind` and a `text` for each. The kind is text, arrays, or None for any other."""
    arrays = {name: each for name, each in contents.items() if each and each.startswith(OF_ARRAYS)}
    loaded: Dict[str, str] = {}
    if arrays:  # in a child, since loading unpickles
        from .array_files import report_as_text

        loaded.update(run_isolated(partial(report_as_text, arrays), LOADING_SECONDS).reports)
    files = []
    for name, content in sorted(contents.items()):
        kind, text = ("arrays", loaded.get(name)) if name in arrays else ("text", _text(content))
        files.append({"name": name, "kind": None if text is None else kind, "text": text or ""})
    return files


def _text(content: Optional[bytes]) -> Optional[str]:
    try:
        return None if content is None else content.decode()
    except UnicodeDecodeError:
        return None


def read(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read()
    except PermissionError:  # the script's own doing
        return b""
