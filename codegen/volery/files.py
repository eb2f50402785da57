"""Replaces files atomically: a reader sees the old contents or the new, never a part. Any layer may use this."""

from __future__ import annotations

import os
import stat
from pathlib import Path


def _write(draft: Path, path: Path, data: bytes, is_source: bool) -> None:
    try:
        with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600 if is_source else 0o666), "wb") as stream:
            stream.write(data)
            if is_source:
                stream.flush()
                os.fsync(stream.fileno())
                draft.chmod(stat.S_IMODE(path.stat().st_mode))
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error


def replace_all(files: dict[Path, bytes], *, is_source: bool = False) -> None:
    """Writes a draft beside each file, and renames none until all are written, so a full disk leaves the old ones.

    `is_source` is for existing files that cannot be generated again: they keep their permissions, and their new
    contents reach the disk before the old are replaced.
    """
    drafts: dict[Path, Path] = {}
    try:
        for path, data in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            drafts[path] = path.with_name(f".volery-{os.urandom(8).hex()}")
            _write(drafts[path], path, data, is_source)
        for path, draft in drafts.items():
            draft.replace(path)
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
