"""The probe's side of the conversation: one JSON object a line, on the real standard output."""

import json
import os
from typing import Any, Dict, Optional, TextIO

Json = Dict[str, Any]

_channel: Optional[TextIO] = None


def open_channel() -> None:
    """From here on, whatever torch or pytest print goes to standard error."""
    global _channel
    _channel = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)


def close_channel() -> None:
    if _channel:
        _channel.close()


def emit(event: str, **fields: Any) -> None:
    assert _channel
    _channel.write(json.dumps(dict(fields, event=event)) + "\n")
    _channel.flush()
