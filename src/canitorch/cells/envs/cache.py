"""A folder of built things under a budget, shared between threads and processes.

An entry counts as built only once its marker exists. Whoever uses or builds an entry holds a
shared lock on it, and removal needs the exclusive one. Its size leaves out what it shares.
"""

import os
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from canitorch.cells.envs.locks import lock, try_lock
from canitorch.cells.envs.sharing import PACKAGES, pooled_size, share_files, sweep
from canitorch.core.errors import BadInput, CouldNotRun
from canitorch.core.files import write_atomically
from canitorch.core.processes import Cancellation
from canitorch.core.project import CACHE_VARIABLE
from canitorch.core.text import gigabytes

DISK_RESERVE = 5e9
PATIENCE_SECONDS = 1800
MARKER = ".built"  # holds the entry's size; its modification time is the last use
RESERVATION = ".reserved"  # holds the size that a build in progress expects
INTERPRETER_PREFIX = "python-"
# The cache may have been pointed at a folder that holds other things, which are never removed.
ENTRY_NAME = re.compile(r"python-3\.\d+|.+-[0-9a-f]{12}")
MODELS = "models"  # what the code in cells downloads
DOWNLOADERS = ("uv", "conda", MODELS)
BUDGET_VARIABLE = "CANITORCH_CACHE_BUDGET"
DEFAULT_BUDGET = "50GB"
UNITS = {"": 1e9, "m": 1e6, "g": 1e9, "t": 1e12, "mi": 2**20, "gi": 2**30, "ti": 2**40}


@dataclass(frozen=True)
class CacheEntry:
    name: str
    size: int
    last_used: float
    built: bool
    in_use: bool


@dataclass(frozen=True)
class Need:
    name: str
    build: Callable[[Path], None]
    final_size: float
    peak_size: float
    base: str = ""  # an entry that the caller holds meanwhile, so waiting for it is futile


class Cache:
    def __init__(self, root: Path, budget: float, cancellation: Cancellation) -> None:
        self.root = root
        self.budget = budget
        self.downloads = root / "downloads"
        self._pool = root / "shared"
        self._cancellation = cancellation

    def path(self, name: str) -> Path:
        return self.root / "entries" / name

    def has(self, name: str) -> bool:
        return (self.path(name) / MARKER).exists()

    @contextmanager
    def use(self, need: Need) -> Iterator[Path]:
        """The entry's folder, built if need be, and safe from removal until the block ends."""
        with lock(self._lock_file(need.name), self._cancellation, shared=True):
            if not self.has(need.name):
                with lock(self._lock_file(need.name, "build"), self._cancellation):
                    if not self.has(need.name):
                        self._build(need)
            with suppress(OSError):  # the cache may be read-only
                os.utime(self.path(need.name) / MARKER)
            yield self.path(need.name)

    def entries(self) -> list[CacheEntry]:
        """Least recently used first."""
        found = []
        for folder in self.path("").glob("*/"):
            if not ENTRY_NAME.fullmatch(folder.name):
                continue
            for file in (folder / MARKER, folder / RESERVATION):
                with suppress(OSError, ValueError):
                    size, used = int(file.read_text()), file.stat().st_mtime
                    break
            else:
                size, used = 0, 0.0
            with try_lock(self._lock_file(folder.name)) as free:
                found.append(CacheEntry(folder.name, size, used, self.has(folder.name), not free))
        return sorted(found, key=lambda entry: (entry.built, entry.last_used))

    def size(self) -> int:
        return sum(entry.size for entry in self.entries()) + self._downloads_size() + self.shared()

    def shared(self) -> int:
        """The size of the files that several environments have."""
        return disk_usage(self._pool)

    def remove(self, name: str, salvage: Callable[[Path], None] | None = None) -> bool:
        """False if it is in use. `salvage` may first take things out of its folder."""
        with try_lock(self._lock_file(name)) as free:
            if free and salvage and self.has(name):
                (self.path(name) / MARKER).unlink()
                salvage(self.path(name))
            if free:
                self._delete(name)
            return free

    def _evict(self, entry: CacheEntry) -> int | None:
        """The room that this gave, with the files that it was the last to share. None if in use."""
        with try_lock(self._lock_file(entry.name)) as free:
            return entry.size + self._delete(entry.name) if free else None

    def prune(self, budget: float) -> list[CacheEntry]:
        """Remove half-built entries, then the least recently used, until the rest fit."""
        removed = []
        sweep(self._pool)
        excess = self.size() - budget
        # Interpreters go last: every environment of that Python links to one.
        for entry in sorted(self.entries(), key=lambda each: each.built and _is_interpreter(each)):
            if (excess > 0 or not entry.built) and (freed := self._evict(entry)) is not None:
                removed.append(entry)
                excess -= freed
        if excess > 0:
            self._drop_downloads()
        return removed

    def _build(self, need: Need) -> None:
        folder = self.path(need.name)
        self._delete(need.name)
        try:
            self._reserve_room(need)
            with lock(self._lock_file("cache", "downloads"), self._cancellation, shared=True):
                need.build(folder)
            self._finish(folder)
        except BaseException:
            self._delete(need.name)
            raise

    def _finish(self, folder: Path) -> None:
        """One at a time, or two that end together would not share their files."""
        with lock(self._lock_file("cache", "sharing"), self._cancellation):
            others = [each.parent for each in sorted(self.path("").glob(f"*/{MARKER}"))]
            for each in share_files(folder, others, self._pool):
                self._weigh_again(each)
            write_atomically(folder / MARKER, str(disk_usage(folder, skip_linked=True)).encode())

    def _weigh_again(self, folder: Path) -> None:
        """This is no use of it, and must not bring back the marker of one that is being removed."""
        with lock(self._lock_file(folder.name), self._cancellation, shared=True), suppress(OSError):
            used = (folder / MARKER).stat()
            write_atomically(folder / MARKER, str(disk_usage(folder, skip_linked=True)).encode())
            os.utime(folder / MARKER, ns=(used.st_atime_ns, used.st_mtime_ns))

    def _reserve_room(self, need: Need) -> None:
        waited = 0.0
        while True:
            with lock(self._lock_file("cache", "room"), self._cancellation):
                problem = self._evict_for(need)
                if problem is None:
                    size = str(int(need.final_size)).encode()
                    write_atomically(self.path(need.name) / RESERVATION, size)
                    return
                if waited > PATIENCE_SECONDS or not self._room_will_come(need):
                    raise problem
            self._cancellation.check(wait=0.5)
            waited += 0.5

    def _evict_for(self, need: Need) -> CouldNotRun | None:
        entries = self.entries()
        being_built = sum(entry.size for entry in entries if entry.in_use and not entry.built)
        shared = self.shared()
        used = sum(entry.size for entry in entries) + self._downloads_size() + shared
        over_budget = used + need.final_size - self.budget
        over_disk = DISK_RESERVE + being_built + need.peak_size - shutil.disk_usage(self.root).free
        removable = [each for each in entries if not each.in_use and not _is_interpreter(each)]
        excess = max(over_budget, over_disk)
        # Of the shared files, those stay that an entry in use has.
        held = [self.path(each.name) for each in entries if each.in_use and excess > 0]
        freeable = shared - pooled_size(held, self._pool) + sum(each.size for each in removable)
        if excess <= freeable:
            for entry in removable:
                if excess > 0 or not entry.built:
                    excess -= self._evict(entry) or 0
        if excess <= 0:
            return None
        if over_disk >= over_budget:
            return CouldNotRun(
                f"the disk is too full for {need.name}: it needs {gigabytes(need.peak_size)}, "
                f"and the last {gigabytes(DISK_RESERVE)} stay free",
                f"Free some space, or set {CACHE_VARIABLE} to a larger disk.",
            )
        return CouldNotRun(
            f"{need.name} needs {gigabytes(need.final_size)}, which the cache budget of "
            f"{gigabytes(self.budget)} has no room for",
            f"Raise --budget or {BUDGET_VARIABLE}.",
        )

    def _room_will_come(self, need: Need) -> bool:
        """Whether a cell that is at work now will give something up."""
        return need.final_size <= self.budget and any(
            entry.in_use and entry.size and not _is_interpreter(entry) and entry.name != need.base
            for entry in self.entries()
        )

    def _downloads_size(self) -> int:
        return sum(disk_usage(self.downloads / name) for name in DOWNLOADERS)

    def _drop_downloads(self) -> None:
        with try_lock(self._lock_file("cache", "downloads")) as free:
            if free:
                for name in DOWNLOADERS:
                    shutil.rmtree(self.downloads / name, ignore_errors=True)

    def _delete(self, name: str) -> int:
        """Returns the size of the shared files that went with it."""
        may_share = any(self.path(name).glob(PACKAGES))
        (self.path(name) / MARKER).unlink(missing_ok=True)
        shutil.rmtree(self.path(name), ignore_errors=True)
        return sweep(self._pool) if may_share else 0

    def _lock_file(self, name: str, purpose: str = "use") -> Path:
        return self.root / "locks" / f"{name}.{purpose}"


def _is_interpreter(entry: CacheEntry) -> bool:
    return entry.name.startswith(INTERPRETER_PREFIX)


def disk_usage(folder: Path, skip_linked: bool = False) -> int:
    """Blocks in use, so holes do not count. Linked files are counted where they were downloaded."""
    total = 0
    with suppress(FileNotFoundError), os.scandir(folder) as children:
        for child in children:
            with suppress(FileNotFoundError):
                status = child.stat(follow_symlinks=False)
                if child.is_dir(follow_symlinks=False):
                    total += status.st_blocks * 512 + disk_usage(Path(child.path), skip_linked)
                elif not (skip_linked and status.st_nlink > 1):
                    total += status.st_blocks * 512
    return total


def cache_budget(chosen: str | None = None) -> float:
    text = chosen or os.environ.get(BUDGET_VARIABLE) or DEFAULT_BUDGET
    return parse_size(text, "the cache budget")


def parse_size(text: str, name: str) -> float:
    size = re.fullmatch(r"\s*(\d+(?:\.\d+)?)\s*(?:([mgt]i?)b?)?\s*", text.lower())
    if not size:
        raise BadInput(f"{name} '{text}' is no size", "Write it like 10GB.")
    return float(size[1]) * UNITS[size[2] or ""]
