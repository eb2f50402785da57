"""Reading files as people save them, and writing files whole or not at all."""

import codecs
import contextlib
import os
import shutil
import sys
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path

from .errors import InputError

# UTF-32 comes first, because its little-endian mark starts with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_bytes(path: Path) -> bytes:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}", path) from error
    if not data:
        raise InputError("the file is empty", path)
    return data


def decode(data: bytes) -> str:
    """Give text with plain line ends and no byte order marks, whatever saved it."""
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None)
    if encoding is None and data[:4].count(0) == 2 and data[:4:2] != data[1:4:2]:
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeDecodeError:
        text = data.decode(encoding or "cp1252", errors="replace")
    text = text.replace("\ufeff", "").replace("\r\r\n", "\n").replace("\r\n", "\n")
    return text.replace("\r", "\n").rstrip("\0\x1a")


def write_all(outputs: Mapping[Path, Iterable[bytes]]) -> None:
    """Write every file beside its place, and only then rename them all into place."""
    staged: list[tuple[Path, str]] = []
    path = None
    try:
        for path, chunks in outputs.items():
            if str(path) == "-":
                sys.stdout.buffer.writelines(chunks)
                sys.stdout.buffer.flush()
            elif path.exists() and not path.is_file():
                # A pipe or a device must not be replaced; a folder fails here.
                with path.open("wb") as stream:
                    stream.writelines(chunks)
            else:
                folder = os.path.dirname(os.path.realpath(path))
                handle, draft = tempfile.mkstemp(".tmp", ".formation-", folder)
                staged.append((path, draft))
                with os.fdopen(handle, "wb") as stream:
                    stream.writelines(chunks)
                    stream.flush()
                    os.fsync(handle)
                _set_mode(draft, path)
        for path, draft in staged:
            os.replace(draft, os.path.realpath(path))
    except FileNotFoundError as error:
        raise InputError("cannot write it: its folder does not exist", path) from error
    except OSError as error:
        raise InputError(f"cannot write it: {error.strerror}", path) from error
    finally:
        for _, draft in staged:
            with contextlib.suppress(FileNotFoundError):
                os.unlink(draft)


def _set_mode(draft: str, path: Path) -> None:
    if path.exists():
        shutil.copymode(path, draft)
    else:
        mask = os.umask(0)
        os.umask(mask)
        os.chmod(draft, 0o666 & ~mask)
