"""Replaces files atomically: a reader sees the old contents or the new, never a part. Any layer may use this.

Drafts wait in a hidden folder beside their targets, which is locked while it is in use. The lock ends with its process,
so a folder that is not locked was left by a kill, and the next writer removes it.
"""

from __future__ import annotations

import contextlib
import errno
import os
import re
import shutil
import stat
import sys
from collections.abc import Iterator
from pathlib import Path

if sys.platform != "win32":
    import fcntl

_PREFIX = ".volery-"
_WINDOWS_DEVICE = re.compile(r"(aux|con|nul|prn|com[1-9]|lpt[1-9])\..*", re.IGNORECASE)


@contextlib.contextmanager
def _opened(folder: Path) -> Iterator[int]:
    descriptor = os.open(folder, os.O_RDONLY | getattr(os, "O_DIRECTORY", 0))
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def _lock(folder: Path, held: contextlib.ExitStack, *, wait: bool) -> bool:
    """False if another has the lock, or if there are no locks here."""
    with contextlib.suppress(OSError):
        if sys.platform != "win32":
            fcntl.flock(held.enter_context(_opened(folder)), fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        elif wait:
            held.enter_context((folder / "lock").open("wb"))
        else:
            (folder / "lock").unlink()  # Windows refuses while it is open
        return True
    return False


def _make_drafts_folder(parent: Path, held: contextlib.ExitStack) -> Path:
    for old in parent.glob(_PREFIX + "[0-9a-f]" * 16):
        with contextlib.ExitStack() as briefly:
            if _lock(old, briefly, wait=False):
                shutil.rmtree(old, ignore_errors=True)
    while True:
        folder = parent / (_PREFIX + os.urandom(8).hex())
        folder.mkdir()
        held.callback(shutil.rmtree, folder, ignore_errors=True)
        _lock(folder, held, wait=True)
        if folder.exists():  # or another writer took it for abandoned before it was locked
            return folder


def _write(draft: Path, target: Path, data: bytes, is_source: bool) -> None:
    with draft.open("xb") as stream:
        if sys.platform != "win32" and target.exists():
            old = target.stat()
            with contextlib.suppress(OSError):  # as far as this user may
                os.chown(draft, -1, old.st_gid)
                os.chown(draft, old.st_uid, -1)
            draft.chmod(stat.S_IMODE(old.st_mode))
        stream.write(data)
        if is_source:
            stream.flush()
            os.fsync(stream.fileno())


def _sync_folder(folder: Path) -> None:
    try:
        with _opened(folder) as descriptor:
            os.fsync(descriptor)
    except OSError as error:
        if error.errno not in (errno.EACCES, errno.EINVAL):  # it cannot be read, or its file system cannot
            raise


@contextlib.contextmanager
def _blaming(path: Path) -> Iterator[None]:
    """The user knows nothing of drafts."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error


def replace_all(files: dict[Path, bytes], *, is_source: bool = False) -> None:
    """Writes a draft of each file, and renames none until all are written, so a full disk leaves the old ones.

    Links and permissions are kept. `is_source` is for files that cannot be generated again: they are on the disk when
    this returns.
    """
    for path in files:
        if sys.platform == "win32" and _WINDOWS_DEVICE.fullmatch(path.name):
            raise OSError(errno.EINVAL, "Windows keeps this name for a device; choose another", str(path))
    folders: dict[Path, Path] = {}
    drafts: dict[Path, Path] = {}
    with contextlib.ExitStack() as held:
        for path, data in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            target = Path(os.path.realpath(path))
            with _blaming(path):
                if path.exists() and not (path.is_file() or path.is_dir()):
                    path.write_bytes(data)  # a pipe or a device must not be replaced
                    continue
                if target.parent not in folders:
                    folders[target.parent] = _make_drafts_folder(target.parent, held)
                draft = folders[target.parent] / str(len(drafts))
                drafts[draft] = target
                _write(draft, target, data, is_source)
        for draft, target in drafts.items():
            with _blaming(target):
                draft.replace(target)
    if is_source:
        for parent in folders:
            _sync_folder(parent)
