"""The system calls that wait for the guard: what each would do, and to which path."""

import ctypes
import errno
import fcntl
import os
import re
import socket
import struct
from contextlib import suppress
from typing import Dict, List, NamedTuple, Optional, Sequence, Tuple

from .kernel import O_PATH

READ = "read"
CREATE = "create"  # fails if the path exists
WRITE = "write"  # makes it or replaces it
CHANGE = "change"  # fails if it is missing
UNNAMED = "unnamed"  # a file with no name, in this folder

FOLLOWS, STAYS = True, False  # at a link that is the path's last part
# What it does, and which arguments hold the folder's descriptor and the path.
Operand = Tuple[str, Optional[int], Optional[int], bool]
ON_PATH: List[Operand] = [(CHANGE, None, 0, FOLLOWS)]
ON_LINK: List[Operand] = [(CHANGE, None, 0, STAYS)]
ON_DESCRIPTOR: List[Operand] = [(CHANGE, 0, None, FOLLOWS)]
ON_PATH_AT: List[Operand] = [(CHANGE, 0, 1, FOLLOWS)]
RENAME_AT: List[Operand] = [(CHANGE, 0, 1, STAYS), (WRITE, 2, 3, STAYS)]
CHANGING: Dict[int, List[Operand]] = {
    76: ON_PATH,  # truncate
    82: [*ON_LINK, (WRITE, None, 1, STAYS)],  # rename
    83: [(CREATE, None, 0, STAYS)],  # mkdir
    84: ON_LINK,  # rmdir
    85: [(WRITE, None, 0, FOLLOWS)],  # creat
    86: [*ON_LINK, (CREATE, None, 1, STAYS)],  # link
    87: ON_LINK,  # unlink
    88: [(CREATE, None, 1, STAYS)],  # symlink
    90: ON_PATH,  # chmod
    91: ON_DESCRIPTOR,  # fchmod
    92: ON_PATH,  # chown
    93: ON_DESCRIPTOR,  # fchown
    94: ON_LINK,  # lchown
    132: ON_PATH,  # utime
    133: [(CREATE, None, 0, STAYS)],  # mknod
    188: ON_PATH,  # setxattr
    189: ON_LINK,  # lsetxattr
    190: ON_DESCRIPTOR,  # fsetxattr
    197: ON_PATH,  # removexattr
    198: ON_LINK,  # lremovexattr
    199: ON_DESCRIPTOR,  # fremovexattr
    235: ON_PATH,  # utimes
    258: [(CREATE, 0, 1, STAYS)],  # mkdirat
    259: [(CREATE, 0, 1, STAYS)],  # mknodat
    260: ON_PATH_AT,  # fchownat
    261: ON_PATH_AT,  # futimesat
    263: [(CHANGE, 0, 1, STAYS)],  # unlinkat
    264: RENAME_AT,  # renameat
    265: [*ON_PATH_AT, (CREATE, 2, 3, STAYS)],  # linkat
    266: [(CREATE, 1, 2, STAYS)],  # symlinkat
    268: ON_PATH_AT,  # fchmodat
    280: ON_PATH_AT,  # utimensat
    316: RENAME_AT,  # renameat2
    452: ON_PATH_AT,  # fchmodat2
    463: ON_PATH_AT,  # setxattrat
    466: ON_PATH_AT,  # removexattrat
}
OPEN, BIND, OPEN_AT = 2, 49, 257
EXECUTING = (59, 322)
WATCHED = [OPEN_AT, OPEN, BIND, *EXECUTING, *CHANGING]
PLAIN_RENAMES = (82, 264)
FLAGS_AT = {260: 4, 280: 3, 452: 3, 463: 2, 466: 2}  # which may hold AT_SYMLINK_NOFOLLOW

AT_FDCWD, AT_SYMLINK_NOFOLLOW, O_TMPFILE = -100, 0x100, 0o20000000
WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
RECEIVE, SEND, SET_FLAGS = 0xC0502100, 0xC0182101, 0x40082104
CONTINUE, WAKE_ON_THIS_CPU = 1, 1
NOTICE, ANSWER = struct.Struct("QIIi12x6Q"), struct.Struct("QqiI")
USUAL_PATH, PATH_MAX, ADDRESSES = 256, 4096, (1 << 62) - 1
ABOUT_ITSELF = re.compile(r"/proc/(?:thread-)?self(?=/|$)|/dev(?=/fd/)")
STREAMS = {"/dev/stdin": "/dev/fd/0", "/dev/stdout": "/dev/fd/1", "/dev/stderr": "/dev/fd/2"}


class Access(NamedTuple):
    kind: str
    given: str  # absolute, with its links as they are
    path: str  # where that leads


class Call(NamedTuple):
    id: int
    thread: int
    number: int
    arguments: Sequence[int]


class Listener:
    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor
        self._reading = self._memory = 0  # the last caller, and its memory as an open file
        with suppress(OSError):  # from Linux 6.6
            fcntl.ioctl(descriptor, SET_FLAGS, WAKE_ON_THIS_CPU)

    def receive(self) -> Optional[Call]:
        """None if the caller has gone meanwhile."""
        notice = bytearray(NOTICE.size)
        try:
            fcntl.ioctl(self.descriptor, RECEIVE, notice)
        except OSError:
            return None
        fields = NOTICE.unpack(notice)
        if fields[3] in EXECUTING:  # the caller gets other memory
            self._forget_memory()
        return Call(fields[0], fields[1], fields[3], fields[4:])

    def answer(self, call: Call, error: Optional[int]) -> None:
        """None lets the kernel carry the call out, and 0 says that it has been."""
        flags = CONTINUE if error is None else 0
        try:
            fcntl.ioctl(self.descriptor, SEND, ANSWER.pack(call.id, 0, -(error or 0), flags))
        except InterruptedError:
            self.answer(call, error)
        except FileNotFoundError:  # the caller has gone
            return

    def only_reads_under(self, call: Call, folders: Tuple[bytes, ...]) -> bool:
        """Most calls are those of imports, and this is their short way."""
        if call.number != OPEN_AT or call.arguments[2] & WRITING:
            return False
        path = self._text(call, 1)
        return (os.path.normpath(path) if b"/.." in path else path).startswith(folders)

    def accesses(self, call: Call) -> List[Access]:
        if call.number == BIND:
            family, address = self._address(call)
            name = os.fsdecode(address.partition(b"\0")[0]) if family == socket.AF_UNIX else ""
            return [_access(CREATE, call.thread, AT_FDCWD, name, STAYS)] if name else []
        found = []
        for kind, folder_at, path_at, follows in _operands(call):
            folder = (
                AT_FDCWD if folder_at is None else ctypes.c_int(call.arguments[folder_at]).value
            )
            name = "" if path_at is None else os.fsdecode(self._text(call, path_at))
            if not name and (folder == AT_FDCWD or call.number == OPEN_AT):
                raise OSError(errno.ENOENT, "an empty path")
            found.append(_access(kind, call.thread, folder, name, follows))
        return found

    def binds_fixed_port(self, call: Call) -> bool:
        if call.number != BIND:
            return False
        family, address = self._address(call)
        return family in (socket.AF_INET, socket.AF_INET6) and any(address[:2])

    def _address(self, call: Call) -> Tuple[int, bytes]:
        address = self._fetch(call, 1, call.arguments[2] & 0xFF).ljust(2, b"\0")
        return struct.unpack_from("H", address)[0], address[2:]

    def _text(self, call: Call, at: int) -> bytes:
        for size in (USUAL_PATH, PATH_MAX) if call.arguments[at] else ():
            text, has_ended, _ = self._fetch(call, at, size).partition(b"\0")
            if has_ended or size == PATH_MAX:
                return text
        return b""

    def _fetch(self, call: Call, at: int, size: int) -> bytes:
        """What an argument points to. Containers may forbid process_vm_readv, and allow this."""
        address = call.arguments[at] & ADDRESSES
        found = os.pread(self._memory, size, address) if self._reading == call.thread else b""
        if not found:
            self._forget_memory()
            self._memory = os.open("/proc/{}/mem".format(call.thread), os.O_RDONLY)
            self._reading = call.thread
            found = os.pread(self._memory, size, address)
        return found

    def _forget_memory(self) -> None:
        if self._reading:
            os.close(self._memory)
        self._reading = 0

    def close(self) -> None:
        self._forget_memory()
        os.close(self.descriptor)


def _operands(call: Call) -> List[Operand]:
    if call.number in FLAGS_AT and call.arguments[FLAGS_AT[call.number]] & AT_SYMLINK_NOFOLLOW:
        return [(CHANGE, 0, 1, STAYS)]
    if call.number not in (OPEN, OPEN_AT):
        return CHANGING.get(call.number, [])
    folder_at, path_at = (0, 1) if call.number == OPEN_AT else (None, 0)
    flags = call.arguments[path_at + 1]
    if flags & O_TMPFILE:
        kind = UNNAMED
    elif flags & os.O_CREAT:
        kind = CREATE if flags & os.O_EXCL else WRITE
    else:
        kind = CHANGE if flags & WRITING else READ
    return [(kind, folder_at, path_at, kind != CREATE)]


def _access(kind: str, thread: int, folder: int, name: str, follows: bool) -> Access:
    own = "/proc/{}".format(thread)
    if not name.startswith("/"):
        start = own + ("/cwd" if folder == AT_FDCWD else "/fd/{}".format(folder))
        target = os.readlink(start)
        is_named = target.startswith("/") and not target.endswith(" (deleted)")
        if not name and not is_named:  # such as a pipe
            return Access(READ, start, start)
        name = os.path.join(target, name)
    name = STREAMS.get(name, name)
    about_itself = ABOUT_ITSELF.match(name)
    if about_itself:  # here, "self" would be the guard
        name = own + name[about_itself.end() :]
    parent, last = os.path.split(name.rstrip("/"))
    follows = follows or last in ("", ".", "..")
    path = _real(name) if follows else os.path.join(_real(parent), last)
    if not path.startswith("/") or (
        about_itself and path.endswith(" (deleted)")
    ):  # a pipe, a memfd
        path = name
    return Access(kind, os.path.normpath(name), path)


def _real(path: str) -> str:
    """As os.path.realpath, with the kernel doing the work wherever the path exists."""
    try:
        descriptor = os.open(path, O_PATH)
    except OSError:
        folder, name = os.path.split(path)
        is_new = os.path.isdir(folder) and not os.path.islink(path)
        return os.path.join(_real(folder), name) if is_new and name else os.path.realpath(path)
    try:
        return os.readlink("/proc/self/fd/{}".format(descriptor))
    finally:
        os.close(descriptor)
