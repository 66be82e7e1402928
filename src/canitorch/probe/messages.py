"""Takes out of a message whatever belongs to this machine or this run."""

import os
import re
import socket

MAX_MESSAGE = 2000
_COLOUR = re.compile(r"\x1b\[[0-?]{0,64}[@-~]")
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_NATIVE_FRAMES = re.compile(r"\n(?:Exception raised from |frame #\d|C\+\+ CapturedTraceback)")
_REWRITES = [
    (re.compile(r"(?<=://)[^/\s]+@"), ""),
    (re.compile(r"(?<![\w:/.~])/(?:[\w.+@=-]+/)*(?:site|dist)-packages/"), ""),
    (re.compile(r"(?<![\w:/.~)\]])~?/(?:[\w.+@=-]+/)+(?=[\w.+@=-])"), ".../"),
    (re.compile(r"\b0x[0-9a-fA-F]{6,}\b"), "0x..."),
    (re.compile(r"\btmp[a-z0-9_]{8}\b"), "tmp..."),
    (re.compile(r"\b(pid(?:\(s\))?[ =:]+)\d+"), r"\1..."),
    (re.compile(r'(\.py", line )\d+'), r"\1..."),
]


def normalise(text: str) -> str:
    text = _CONTROL.sub("", _COLOUR.sub("", text[: 20 * MAX_MESSAGE]))
    text = _NATIVE_FRAMES.split(text, maxsplit=1)[0]
    text = _without_own_names(text)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return "\n".join(line.rstrip() for line in text.strip().split("\n"))[:MAX_MESSAGE].rstrip()


def _without_own_names(text: str) -> str:
    # Folders that may hold spaces, which the patterns for any path cannot cross.
    for folder in (os.environ.get("TMPDIR"), os.environ.get("VIRTUAL_ENV")):
        if folder and " " in folder:
            text = text.replace(folder, "/folder")
    home = os.path.expanduser("~").rstrip("/")
    if home:
        text = re.sub(r"(?<![\w/.])" + re.escape(home) + r"(?![\w.-])", "/home", text)
    host = socket.gethostname()
    # A host named by a plain word, such as "tensor", is replaced only before a port.
    after = r"(?=:\d)" if host.isalpha() else r"\b"
    return re.sub(r"\b" + re.escape(host) + after, "localhost", text) if host else text
