"""Device memory, of which only the addresses exist, and what reading it gives."""

import ctypes
import mmap
import struct
from typing import Callable, List, Optional, Tuple

# Nothing is mapped there, so host code that follows a device pointer crashes, as it does on a GPU.
DEVICE_START = 0x200000000000
PINNED_SIZE, MAP_NORESERVE = 64 << 30, 0x4000
TO_DEVICE, TO_HOST, ON_DEVICE, BY_ADDRESS = 1, 2, 3, 4
UNREGISTERED, PINNED, DEVICE = 0, 1, 2
FILLS = (0, 1)

launched = ctypes.c_uint64(0)
next_device = ctypes.c_uint64(DEVICE_START)
next_pinned = ctypes.c_uint64(0)
_uploads: List[Tuple[int, bytes]] = []  # since the last kernel, which may have written anywhere
_pinned: List[mmap.mmap] = []
_fill = FILLS[0]
_on_read: Optional[Callable[[], None]] = None


def reserve_pinned() -> None:
    _pinned.append(mmap.mmap(-1, PINNED_SIZE, mmap.MAP_PRIVATE | MAP_NORESERVE))
    next_pinned.value = _pinned_start()


def fill_reads(fill: int, on_read: Callable[[], None]) -> None:
    """From now on, memory that no kernel computed reads as integers equal to `fill`."""
    global _fill, _on_read
    _fill, _on_read = fill, on_read


def copy(target: int, source: int, size: int, direction: int) -> int:
    if launched.value:
        launched.value = 0
        _uploads.clear()
    if not size:
        return 0
    if direction == BY_ADDRESS:
        direction = TO_DEVICE if _kind(target) == DEVICE else 0
        direction += TO_HOST if _kind(source) == DEVICE else 0
    if direction == TO_DEVICE:
        _uploads.append((target, bytes((ctypes.c_char * size).from_address(source))))
    elif direction == TO_HOST:
        ctypes.memmove(target, _uploaded(source, size) or _made_up(size), size)
    elif direction == ON_DEVICE:
        _uploads.clear()
    else:
        ctypes.memmove(target, source, size)
    return 0


def pointer_attributes(cuda: Tuple[int, ...], result: int, pointer: Optional[int]) -> int:
    kind = _kind(pointer or 0)
    if kind == UNREGISTERED and cuda < (11, 0):
        return 11 if cuda < (10, 1) else 1  # cudaErrorInvalidValue
    content = struct.pack("<iii", kind, kind, 0) if cuda[0] == 10 else struct.pack("<ii", kind, 0)
    ctypes.memmove(result, content, len(content))
    return 0


def _uploaded(source: int, size: int) -> Optional[bytes]:
    for start, content in reversed(_uploads):
        if start < source + size and source < start + len(content):
            whole = start <= source and source + size <= start + len(content)
            return content[source - start : source - start + size] if whole else None
    return None


def _made_up(size: int) -> bytes:
    if _on_read:
        _on_read()
    return struct.pack("<q", _fill) * (size // 8 + 1)


def _kind(pointer: int) -> int:
    if _pinned_start() <= pointer < next_pinned.value:
        return PINNED
    return DEVICE if DEVICE_START <= pointer < next_device.value else UNREGISTERED


def _pinned_start() -> int:
    return ctypes.addressof(ctypes.c_char.from_buffer(_pinned[0]))
