"""What Linux offers for confining a process without privileges: Landlock and seccomp."""

import ctypes
import os
import struct
import sys
import threading
from typing import Any, Iterable, List, Optional

CAPGET, CAPSET, PRCTL, SECCOMP = 125, 126, 157, 317
CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
PR_SET_NO_NEW_PRIVS, O_PATH = 38, 0o10000000

WRITE_FILE, REMOVE_AND_MAKE, REFER, TRUNCATE = 1 << 1, 0x1FF0, 1 << 13, 1 << 14
SCOPE_SIGNALS = 1 << 1
CAPABILITY_VERSION = 0x20080522
FILE_CAPABILITIES = 0b1111  # root goes on reading other users' data, and unpacking archives

LOAD, JUMP_IF_EQUAL, JUMP_IF_AT_LEAST, RETURN = 0x20, 0x15, 0x35, 0x06
ALLOW, ASK_GUARD, NO_SUCH_CALL = 0x7FFF0000, 0x7FC00000, 0x00050000 | 38
X86_64, FIRST_X32_CALL = 0xC000003E, 0x40000000
SET_FILTER, NEW_LISTENER, WAIT_KILLABLE = 1, 1 << 3, 1 << 5
SPEC_ALLOW = 1 << 2  # or older kernels slow all arithmetic down, against Spectre
UNWATCHABLE_CALLS = (425, 437)  # io_uring_setup and openat2, which every program can do without

_syscall = ctypes.CDLL(None, use_errno=True).syscall


def syscall(*arguments: Any) -> int:
    result: int = _syscall(*[ctypes.c_long(a) if isinstance(a, int) else a for a in arguments])
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def landlock_version() -> int:
    return syscall(CREATE_RULESET, 0, 0, 1)


def why_unavailable() -> Optional[str]:
    if (sys.platform, os.uname().machine) != ("linux", "x86_64"):
        return "that needs Linux on x86-64"
    try:
        landlock_version()
    except OSError:
        return "its kernel offers no Landlock, which needs Linux 5.13"
    if _ptrace_scope() > 1:
        return "kernel.yama.ptrace_scope is above 1"
    listeners: List[int] = []
    # A filter binds only the thread that installs it.
    thread = threading.Thread(target=_try_listening, args=[listeners])
    thread.start()
    thread.join()
    if not listeners:
        return "its kernel gives no seccomp listener"
    os.close(listeners[0])
    return None


def _ptrace_scope() -> int:
    try:
        with open("/proc/sys/kernel/yama/ptrace_scope") as file:
            return int(file.read())
    except OSError:
        return 0


def _try_listening(listeners: List[int]) -> None:
    try:
        listeners.append(_Filter([]).install())
    except OSError:
        return


class Restriction:
    """For a process and its descendants. It is made once, since a fork runs Python slowly."""

    def __init__(
        self, folders: List[str], folders_of_devices: Iterable[str], calls: List[int]
    ) -> None:
        """In the folders of devices, nothing can be made or removed."""
        self._ruleset = _ruleset(folders, folders_of_devices)
        self._filter = _Filter(calls)
        self._header = ctypes.create_string_buffer(struct.pack("Ii", CAPABILITY_VERSION, 0))
        held = ctypes.create_string_buffer(24)
        syscall(CAPGET, self._header, held)
        kept = [each & FILE_CAPABILITIES for each in struct.unpack_from("3I", held)]
        self._capabilities = struct.pack("3I12x", *kept)

    def apply(self) -> int:
        """From now on the calls wait for an answer from the descriptor that is returned."""
        syscall(CAPSET, self._header, self._capabilities)
        listener = self._filter.install()
        syscall(RESTRICT_SELF, self._ruleset, 0)
        self.close()
        return listener

    def close(self) -> None:
        os.close(self._ruleset)


def _ruleset(folders: Iterable[str], folders_of_devices: Iterable[str]) -> int:
    version = landlock_version()
    to_files = WRITE_FILE | (TRUNCATE if version >= 3 else 0)
    to_all = to_files | REMOVE_AND_MAKE | (REFER if version >= 2 else 0)
    handled = struct.pack("QQQ", to_all, 0, SCOPE_SIGNALS if version >= 6 else 0)
    ruleset = syscall(CREATE_RULESET, handled, len(handled), 0)
    for rights, paths in ((to_all, folders), (to_files, folders_of_devices)):
        for path in filter(os.path.isdir, paths):
            folder = os.open(path, O_PATH)
            syscall(ADD_RULE, ruleset, 1, struct.pack("=Qi", rights, folder), 0)
            os.close(folder)
    return ruleset


class _Filter:
    def __init__(self, calls: List[int]) -> None:
        count = len(calls) + len(UNWATCHABLE_CALLS)
        # A jump counts the steps that it passes over, on its way to one of the three answers.
        program = [(LOAD, 0, 0, 4), (JUMP_IF_EQUAL, 0, count + 4, X86_64), (LOAD, 0, 0, 0)]
        program.append((JUMP_IF_AT_LEAST, count + 2, 0, FIRST_X32_CALL))
        for at, number in enumerate([*calls, *UNWATCHABLE_CALLS]):
            program.append((JUMP_IF_EQUAL, count - at + (number in UNWATCHABLE_CALLS), 0, number))
        program += [(RETURN, 0, 0, each) for each in (ALLOW, ASK_GUARD, NO_SUCH_CALL)]
        self._code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *e) for e in program))
        self._described = struct.pack("HP", len(program), ctypes.addressof(self._code))

    def install(self) -> int:
        syscall(PRCTL, PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
        flags = NEW_LISTENER | SPEC_ALLOW
        try:
            return syscall(SECCOMP, SET_FILTER, flags | WAIT_KILLABLE, self._described)
        except OSError:  # before Linux 5.19
            return syscall(SECCOMP, SET_FILTER, flags, self._described)
