"""`volery snapshot`."""

from __future__ import annotations

import argparse
import gc
import signal
import sys

from ..tools.snapshot.difference import differences
from ..tools.snapshot.ids import FORMS, EntityId, parse_id
from ..tools.snapshot.listing import entity_lines, world_lines
from ..tools.snapshot.reader import Failure, Snapshot, blaming, read_snapshot


def _entity(text: str) -> EntityId:
    if (entity := parse_id(text)) is None:
        raise argparse.ArgumentTypeError(f"expected {FORMS}")
    return entity


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a saved or exported world")
    either = parser.add_mutually_exclusive_group()
    either.add_argument("other", metavar="OTHER", nargs="?", help="name where the two first differ, and exit with 1")
    either.add_argument("--entity", metavar="ID", type=_entity, help=f"print only this entity: {FORMS}")


def _read(path: str) -> Snapshot:
    with blaming(path):
        return read_snapshot(path)


def _print(path: str, wanted: EntityId | None) -> int:
    snapshot = _read(path)
    lines = world_lines(snapshot)
    if wanted is not None:
        entity = snapshot.entities.at_index(wanted.index)
        if entity is None:
            raise Failure(f"{path}: error: no living entity has the index {wanted.index}")
        if wanted.generation and wanted != entity:
            print(f"{path}: warning: {wanted} is not alive, and {entity} has its index", file=sys.stderr)
        lines = entity_lines(snapshot, entity)
    with blaming(path):
        sys.stdout.writelines(f"{line}\n" for line in lines)
    return 0


def _compare(first: str, second: str) -> int:
    with blaming(f"{first} or {second}"):
        found = differences(_read(first), _read(second))
    for each in found:
        print(each.sentence(first, second))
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
    except Failure as failure:
        print(failure, file=sys.stderr)
        return 1
