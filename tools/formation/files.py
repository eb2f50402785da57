"""Reading files as people save them, and writing files whole or not at all."""

import codecs
import contextlib
import errno
import os
import stat
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import BinaryIO

from .errors import InputError

if sys.platform != "win32":
    import fcntl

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


def find_linked(name: str, folder: Path) -> Path | None:
    """Find a file that another names. Exporters write paths of the author's machine, in any case of letters."""

    def key(name: str) -> str:
        return unicodedata.normalize("NFC", name).casefold()

    written = folder / name.replace("\\", "/").replace("\0", "")
    if written.drive != folder.drive or str(written).startswith("//"):  # never a share on the network
        written = folder / written.name
    if os.path.isfile(written):
        return written
    for place in (written.parent, folder):
        with contextlib.suppress(OSError):
            for file in sorted(place.iterdir()):
                if key(file.name) == key(written.name) and file.is_file():
                    return file
    return None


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
    staged: list[tuple[Path, Path, BinaryIO]] = []
    path = None
    try:
        with contextlib.ExitStack() as drafts:
            for path, chunks in outputs.items():
                if str(path) == "-":
                    sys.stdout.buffer.writelines(chunks)
                    sys.stdout.buffer.flush()
                elif path.exists() and not path.is_file():
                    # A pipe or a device must not be replaced; a folder fails here.
                    with path.open("wb") as device:
                        device.writelines(chunks)
                else:
                    draft, stream = drafts.enter_context(_draft(Path(os.path.realpath(path)).parent))
                    _copy_permissions(path, stream.fileno())
                    stream.writelines(chunks)
                    stream.flush()
                    os.fsync(stream.fileno())
                    staged.append((path, draft, stream))
            for path, draft, stream in staged:
                if sys.platform == "win32":
                    stream.close()  # an open file cannot be renamed there
                os.replace(draft, os.path.realpath(path))
                _sync_folder(draft.parent)
    except FileNotFoundError as error:
        raise InputError("cannot write it: its folder does not exist", path) from error
    except OSError as error:
        raise InputError(f"cannot write it: {error.strerror}", path) from error


@contextlib.contextmanager
def _draft(folder: Path) -> Iterator[tuple[Path, BinaryIO]]:
    """A new file, locked while it is in use. So one that is not locked was left by a kill, and is removed here."""
    for old in folder.glob(".formation-????????.tmp"):
        with contextlib.suppress(OSError):
            _remove_unless_locked(old)
    while True:
        draft = folder / f".formation-{os.urandom(4).hex()}.tmp"
        with draft.open("xb") as stream:
            try:
                if sys.platform != "win32":
                    with contextlib.suppress(OSError):  # where there are no locks, nothing is removed
                        fcntl.flock(stream, fcntl.LOCK_EX)
                if draft.exists():  # or another run took it for abandoned before it was locked
                    yield draft, stream
                    return
            finally:
                if sys.platform == "win32":
                    with contextlib.suppress(OSError):  # it closes even if the disk is full
                        stream.close()
                draft.unlink(missing_ok=True)


def _remove_unless_locked(draft: Path) -> None:
    if sys.platform == "win32":
        draft.unlink()  # there, to be open is to be locked
    else:
        with open(os.open(draft, os.O_RDONLY | os.O_NONBLOCK), "rb") as abandoned:
            fcntl.flock(abandoned, fcntl.LOCK_EX | fcntl.LOCK_NB)
            draft.unlink()


def _copy_permissions(path: Path, descriptor: int) -> None:
    if sys.platform == "win32" or not path.exists():
        return
    old = path.stat()
    with contextlib.suppress(OSError):  # as far as this user may
        os.fchown(descriptor, -1, old.st_gid)
        os.fchown(descriptor, old.st_uid, -1)
    os.fchmod(descriptor, stat.S_IMODE(old.st_mode))


def _sync_folder(folder: Path) -> None:
    try:
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
    except OSError as error:
        if error.errno not in (errno.EACCES, errno.EINVAL):  # it cannot be read, or its file system cannot
            raise
