"""Judges each file access of one child and its descendants, and tidies up after them."""

import array
import errno
import fcntl
import os
import shutil
import socket
import time
from contextlib import suppress
from typing import Dict, Iterable, List, Optional, Set, Tuple

from ..events import Json
from . import kernel
from .calls import (
    CHANGE,
    CREATE,
    PLAIN_RENAMES,
    READ,
    UNNAMED,
    WATCHED,
    WRITE,
    Access,
    Call,
    Listener,
)
from .places import DEVICE, OF_DEVICES, SHARED_MEMORY, SYSTEM_CACHE, Places, inside

TURN = "/tmp"  # whoever locks this folder may use what all cells share: fixed names and ports
NOT_CONFINED = "it could not be confined: use --backend docker, or --unconfined"

_last: List[Tuple[Json, Places, kernel.Restriction]] = []


class Guard:
    """Made before the fork. The child then calls `confine`, and the parent `attach`."""

    def __init__(self, policy: Json) -> None:
        self.places, self._restriction = _prepared(policy)
        self.listener: Optional[Listener] = None
        self.refusal: Optional[str] = None  # once set, the run is over
        self.unread: Dict[str, str] = {}  # hidden files that it asked for, and what hides each
        self.shared_files: Set[str] = set()  # written where other runs would meet them
        self.shares = False
        self.waited = 0.0  # for its turn, in seconds
        self._made: Set[str] = set()  # new names in the temporary folders
        self._uncompiled: Set[str] = set()
        self._turn: Optional[int] = None
        self._parent_end, self._child_end = socket.socketpair()

    def confine(self) -> None:
        self._parent_end.close()
        listener = self._restriction.apply()
        passed = (socket.SOL_SOCKET, socket.SCM_RIGHTS, array.array("i", [listener]))
        self._child_end.sendmsg([b"."], [passed])
        self._child_end.close()
        os.close(listener)

    def attach(self) -> None:
        self._child_end.close()
        with self._parent_end:
            passed = self._parent_end.recvmsg(1, socket.CMSG_SPACE(4))[1]
        if passed:
            self.listener = Listener(array.array("i", passed[0][2])[0])
        else:
            self.refusal = NOT_CONFINED

    def answer_one(self) -> None:
        assert self.listener
        call = self.listener.receive()
        if not call:
            return
        try:
            error = self._judge(self.listener, call)
        except OSError as failure:  # what cannot be judged is never let through
            error = failure.errno
            self.refusal = NOT_CONFINED if isinstance(failure, PermissionError) else None
        if not self.refusal:  # or else it is ended while it waits, and does nothing more
            self.listener.answer(call, error)

    def _judge(self, listener: Listener, call: Call) -> Optional[int]:
        if listener.only_reads_under(call, self.places.never_hidden):
            return None
        if listener.binds_fixed_port(call):
            self._wait_for_turn()
            self.shares = True
        accesses = listener.accesses(call)
        for access in accesses:
            error = self._reading(access) if access.kind == READ else self._writing(access)
            if error:
                return error
        if call.number in PLAIN_RENAMES and kernel.landlock_version() == 1:
            return _renamed(*accesses)
        return None

    def _reading(self, access: Access) -> Optional[int]:
        """A library that looks for its settings is told that there are none."""
        name = self.places.hidden_part(access.path) or self.places.hidden_part(access.given)
        if name and os.path.exists(access.path):
            self.unread[access.path] = name
        return errno.ENOENT if name else None

    def _writing(self, access: Access) -> Optional[int]:
        kind, path, places = access.kind, access.path, self.places
        if places.is_own(path) or DEVICE.match(path):
            return None
        if kind == UNNAMED:  # Landlock lets it be made in the temporary folders
            return None
        name = places.shared_name(path)
        if name in self._made:
            self.shared_files.add(path)
            return None
        if places.is_allowed(path):
            self.shares = True
            self.shared_files.add(path)
            return None
        if "__pycache__" in path.split("/"):
            return self._bytecode(path)
        if SYSTEM_CACHE.match(path):
            return errno.EACCES
        is_random = kind != WRITE and inside(path, [SHARED_MEMORY])  # as a loader's batches are
        if name and not is_random:  # what is there now may be another run's
            self._wait_for_turn()
        error = _fails_anyway(kind, path)
        if error:
            return error
        if path == name and not os.path.lexists(path):
            self.shares |= not is_random
            self._made.add(path)
            self.shared_files.add(path)
            return None
        self.refusal = places.why_not_changed(path)
        return errno.EACCES

    def _bytecode(self, path: str) -> int:
        """Python does without it. For our environments the guard writes it, or each run is slow."""
        folder, name = os.path.split(path)
        if inside(path, self.places.built):
            if name == "__pycache__":
                with suppress(OSError):
                    os.mkdir(path)
                return errno.EEXIST
            self._uncompiled.add(os.path.join(os.path.dirname(folder), name.partition(".")[0]))
        return errno.EACCES

    def _wait_for_turn(self) -> None:
        if self._turn is not None:
            return
        self._turn, started = os.open(TURN, os.O_RDONLY), time.monotonic()
        while True:
            try:
                fcntl.flock(self._turn, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                time.sleep(0.02)
        self.waited = time.monotonic() - started

    def tidy_up(self) -> None:
        """Once every process of the run has ended."""
        while self._made:
            path = self._made.pop()
            with suppress(OSError):
                os.unlink(path)
            shutil.rmtree(path, ignore_errors=True)

    def close(self) -> None:
        self.tidy_up()
        if self._turn is not None:
            os.close(self._turn)
        if self.listener:
            self.listener.close()
        _compile(each + ".py" for each in self._uncompiled)


def _prepared(policy: Json) -> Tuple[Places, kernel.Restriction]:
    """Kept for the next run, as long as it rests on the same folders."""
    state = dict(policy, folders=list(map(_made_folder, policy["own"])))
    if _last and (_last[0][0] != state or policy["allowed"]):
        _last.pop()[2].close()
    if not _last:
        places = Places(policy)
        restriction = kernel.Restriction(places.writable_folders(), OF_DEVICES, WATCHED)
        _last.append((state, places, restriction))
    return _last[0][1:]


def _made_folder(path: str) -> Optional[Tuple[int, int]]:
    """Pruning the cache removes the folder of its models."""
    try:
        if not os.path.isdir(path):
            os.makedirs(path)
        status = os.stat(path)
    except OSError:  # the cache may be read-only
        return None
    return status.st_ino, status.st_ctime_ns


def _fails_anyway(kind: str, path: str) -> Optional[int]:
    """Such a call changes nothing, and gets the error that it would get anywhere."""
    exists, folder = os.path.lexists(path), os.path.dirname(path)
    if exists and kind == CREATE:
        return errno.EEXIST
    if not exists and (kind == CHANGE or not os.path.isdir(folder)):
        return errno.ENOENT
    return None if os.access(path, os.W_OK) or os.access(folder, os.W_OK) else errno.EACCES


def _renamed(source: Access, target: Access) -> Optional[int]:
    """Before Linux 5.19, Landlock refuses every move into another folder."""
    try:
        os.rename(source.path, target.path)
    except OSError as error:
        return error.errno
    return 0


def _compile(sources: Iterable[str]) -> None:
    for source in sources:
        import py_compile

        with suppress(OSError, py_compile.PyCompileError):
            py_compile.compile(source, doraise=True)
