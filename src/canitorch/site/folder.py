"""The folder of a site, which is replaced whole and only if all that it holds is ours."""

import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from canitorch.core.errors import BadInput, CouldNotRun

MANIFEST = ".canitorch-site"  # the stamp, then the name of every file, one a line
FILE_MANAGER_LITTER = {".DS_Store", "Thumbs.db"}
HOSTING_FILES = {"CNAME", ".nojekyll"}  # the user's, which go along into the new site
ANOTHER_FOLDER = "Name a new or empty folder with --out."

File = tuple[str, str | bytes]  # a path within the site, and its content


class SiteFolder:
    def __init__(self, path: Path) -> None:
        self.path = Path(os.path.realpath(path))
        self.index = self.path / "index.html"

    def holds(self, stamp: str) -> bool:
        """Whether a site with this stamp is here, with none of its files missing."""
        found, listed = self._manifest()
        return found == stamp and listed <= self._present()

    def require_usable(self) -> None:
        """Worth asking before a long render. `replace` asks again."""
        self._require_replaceable()
        if not self.path.with_name(
            f".site.{self.path.name}.new"
        ).exists():  # or it is being swapped
            self._require_only_ours()

    def replace(self, files: Iterable[File], stamp: str) -> None:
        from filelock import FileLock  # slow to import, and a fresh site needs no lock

        self._require_replaceable()
        draft, old, lock = (
            self.path.with_name(f".site.{self.path.name}.{ending}")
            for ending in ("new", "old", "lock")
        )
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(lock):
                self._require_only_ours()
                for leftover in filter(Path.exists, (draft, old)):  # of a killed run
                    SiteFolder(leftover)._require_only_ours()
                _remove(draft, old)
                try:
                    _write(draft, files, stamp)
                    self._swap(draft, old)
                finally:
                    _remove(draft, old)
        except OSError as error:
            raise CouldNotRun(
                f"cannot write the site to {self.path}: {error.strerror}",
                "What was there before is unchanged.",
            ) from error

    def _swap(self, draft: Path, old: Path) -> None:
        self._require_only_ours()  # again, since rendering takes seconds
        for name in HOSTING_FILES & self._present():
            shutil.copy(self.path / name, draft, follow_symlinks=False)
        try:
            if self.path.exists():
                self.path.rename(old)
            draft.rename(self.path)
        finally:
            if old.exists() and not self.path.exists():
                old.rename(self.path)

    def _require_replaceable(self) -> None:
        if os.path.isfile(self.path):
            raise BadInput(f"{self.path} is a file, and a site is a folder", ANOTHER_FOLDER)
        if os.path.ismount(self.path) or self.path == Path.cwd():
            raise BadInput(
                f"a site replaces its folder whole, and {self.path} is in use as the working "
                "directory or a mount point",
                "Name a folder inside it with --out, or run from elsewhere.",
            )

    def _require_only_ours(self) -> None:
        stamp, listed = self._manifest()
        # Without a manifest one name is enough, and the folder may be a whole home directory.
        present = self._present() if stamp else {each.name for each in self.path.glob("*")}
        strangers = [
            name
            for name in present - listed - HOSTING_FILES
            if Path(name).name not in FILE_MANAGER_LITTER
        ]
        if strangers:
            raise BadInput(
                f"{self.path} holds {min(strangers)}, which is no part of a canitorch site",
                f"The site was left as it is. {ANOTHER_FOLDER}",
            )

    def _manifest(self) -> tuple[str, set[str]]:
        try:
            stamp, *names = (self.path / MANIFEST).read_text("utf-8").splitlines()
        except (OSError, ValueError):
            return "", set()
        return stamp, {MANIFEST, *names}

    def _present(self) -> set[str]:
        paths = (each for each in self.path.rglob("*") if each.is_symlink() or not each.is_dir())
        return {each.relative_to(self.path).as_posix() for each in paths}


def _write(folder: Path, files: Iterable[File], stamp: str) -> None:
    """Each file is listed before it is written, so that a draft that was cut short is known."""
    folder.mkdir()
    with (folder / MANIFEST).open("wb", buffering=0) as manifest:
        manifest.write(f"{stamp}\n".encode())
        for name, content in files:
            manifest.write(f"{name}\n".encode())
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)


def _remove(*folders: Path) -> None:
    """The manifest goes last, so that a folder that was half removed is still known for ours."""
    for folder in filter(Path.exists, folders):
        with suppress(OSError):
            for each in set(folder.iterdir()) - {folder / MANIFEST}:
                shutil.rmtree(each) if each.is_dir() and not each.is_symlink() else each.unlink()
            (folder / MANIFEST).unlink(missing_ok=True)
            folder.rmdir()
