"""`volery snapshot`."""

from __future__ import annotations

import argparse
import gc
import re
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from ..tools.snapshot.difference import differences
from ..tools.snapshot.listing import entity_lines, world_lines
from ..tools.snapshot.reader import Snapshot, read_snapshot
from ..tools.snapshot.types import Unreadable


def _entity_index(text: str) -> int:
    if not (match := re.fullmatch(r"([0-9]{1,10})(v[0-9]+)?", text)):
        raise argparse.ArgumentTypeError("expected an index such as 12, or an id such as 12v1")
    return int(match[1])


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a saved or exported world")
    either = parser.add_mutually_exclusive_group()
    either.add_argument("other", metavar="OTHER", nargs="?", help="name where the two first differ, and exit with 1")
    either.add_argument("--entity", metavar="INDEX", type=_entity_index, help="print only the entity with this index")


class _Failure(Exception):
    """Its text is a whole message."""


@contextmanager
def _blaming(name: str) -> Iterator[None]:
    try:
        yield
    except Unreadable as error:
        raise _Failure(f"{name}{error.place}: error: {error}") from None
    except MemoryError:
        raise _Failure(f"{name}: error: out of memory") from None


def _read(path: str) -> Snapshot:
    with _blaming(path):
        return read_snapshot(path)


def _print(path: str, index: int | None) -> int:
    snapshot = _read(path)
    lines = world_lines(snapshot)
    if index is not None:
        entity = next((each for each in snapshot.entities if each.index == index), None)
        if entity is None:
            raise _Failure(f"{path}: error: no living entity has the index {index}")
        lines = entity_lines(snapshot, entity)
    with _blaming(path):
        sys.stdout.writelines(f"{line}\n" for line in lines)
    return 0


def _compare(first: str, second: str) -> int:
    with _blaming(f"{first} or {second}"):
        found = differences(_read(first), _read(second))
    for each in found:
        what = f"{each.subject}: {each.path}" if each.path else each.subject
        print(f"{what} is {each.first} in {first} and {each.second} in {second}")
    if not found:
        print(f"{first} and {second} hold the same world")
    return 1 if found else 0


def run(args: argparse.Namespace) -> int:
    # A snapshot lives until the process ends, so collecting would only walk it again and again.
    gc.disable()
    if sys.platform != "win32":
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # so that `| head` ends it quietly
    try:
        return _print(args.file, args.entity) if args.other is None else _compare(args.file, args.other)
    except _Failure as failure:
        print(failure, file=sys.stderr)
        return 1
