"""Keeps a file that several environments have only once, as hard links.

A shared file has one more link, in the pool. There it is counted once, and when that link is its
last, it is deleted.
"""

import filecmp
import os
import stat
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

PACKAGES = "lib/python*/site-packages"


def share_files(environment: Path, others: Sequence[Path], pool: Path) -> set[Path]:
    """Returns the other environments that have put a file of their own into the pool."""
    places = {packages: each for each in others for packages in each.glob(PACKAGES)}
    pool.mkdir(parents=True, exist_ok=True)
    givers = set()
    for packages in environment.glob(PACKAGES):
        for folder, _, names in os.walk(packages):
            alike = [each / os.path.relpath(folder, packages) for each in places]
            owners = {
                each: o for each, o in zip(alike, places.values(), strict=True) if each.is_dir()
            }
            for name in names:
                # Where a link cannot be made, the copy stays.
                with suppress(OSError):
                    twin = next(_twins(Path(folder, name), list(owners)), None)
                    if twin and _link(twin, Path(folder, name), pool):
                        givers.add(owners[twin.parent])
    return givers


def _twins(path: Path, folders: Sequence[Path]) -> Iterator[Path]:
    """A file with other links is uv's already, and bytecode holds its own path."""
    own, seen = path.lstat(), set()
    if own.st_nlink > 1 or not stat.S_ISREG(own.st_mode) or path.suffix == ".pyc":
        return
    for other in (os.path.join(folder, path.name) for folder in folders):
        with suppress(FileNotFoundError):
            its = os.lstat(other)
            # Bytecode is valid for a source file of one modification time.
            is_as_old = path.suffix != ".py" or its.st_mtime == own.st_mtime
            is_alike = (its.st_size, its.st_mode) == (own.st_size, own.st_mode) and is_as_old
            if is_alike and its.st_blocks <= own.st_blocks + 8 and its.st_ino not in seen:
                seen.add(its.st_ino)
                if filecmp.cmp(path, other, shallow=False):
                    yield Path(other)


def _link(twin: Path, path: Path, pool: Path) -> bool:
    """True if the twin was no other's until now."""
    status, draft = twin.stat(), path.with_name(f".{path.name}.shared")
    if is_first := status.st_nlink == 1:
        os.link(twin, pool / str(status.st_ino))
    os.link(twin, draft)
    draft.replace(path)
    return is_first


def sweep(pool: Path) -> int:
    """Deletes the files that no environment has any more, and returns their size."""
    freed = 0
    with suppress(FileNotFoundError), os.scandir(pool) as files:
        for each in files:
            with suppress(FileNotFoundError):
                if (status := each.stat()).st_nlink == 1:
                    os.unlink(each.path)
                    freed += status.st_blocks * 512
    return freed


def pooled_size(environments: Sequence[Path], pool: Path) -> int:
    """Of the shared files that these have."""
    packages = (each for environment in environments for each in environment.glob(PACKAGES))
    inodes = set()
    for folder, _, names in (found for each in packages for found in os.walk(each)):
        with suppress(OSError):
            inodes |= {os.lstat(os.path.join(folder, name)).st_ino for name in names}
    with suppress(FileNotFoundError), os.scandir(pool) as files:
        return sum(each.stat().st_blocks * 512 for each in files if each.inode() in inodes)
    return 0
