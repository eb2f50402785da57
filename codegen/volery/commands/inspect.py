"""`volery inspect`."""

from __future__ import annotations

import argparse
import signal
import sys
import tempfile
import threading
import webbrowser
from contextlib import closing, suppress
from pathlib import Path

from ..tools.inspect.live import Live, announcement_folder
from ..tools.inspect.server import Server, Source
from ..tools.inspect.stored import Failure, Stored


def _port(text: str) -> int:
    if not (text.isdecimal() and int(text) < 65536):
        raise argparse.ArgumentTypeError("expected a number from 0 to 65535")
    return int(text)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    either = parser.add_mutually_exclusive_group()
    either.add_argument("snapshot", metavar="SNAPSHOT", nargs="?", help="a saved world; by default, a running program")
    parser.add_argument("other", metavar="OTHER", nargs="?", help="show the two side by side, where they first differ")
    parser.add_argument("--schema", metavar="FILE", help="the snapshots' schema, for its comments, queries and systems")
    either.add_argument("--pid", metavar="N", type=int, help="the program to attach to; by default, the newest")
    parser.add_argument("--port", metavar="N", type=_port, default=0, help="the page's port; by default, a free one")
    parser.add_argument("--no-browser", action="store_true", help="only print the page's address")
    parser.set_defaults(usage_error=parser.error)


def _running(pid: int | None) -> Source | None:
    live = Live(pid)
    if live.candidates() and live.call({"call": "status"}).get("trouble") != "lost":
        return live
    which = "no running program has" if pid is None else f"process {pid} has not"
    print(f"volery: error: {which} announced itself in {announcement_folder()}", file=sys.stderr)
    if others := [] if pid is None else Live().candidates():
        print(f"These have: {', '.join(map(str, others))}.", file=sys.stderr)
    else:
        print("Start one that calls SCHEMA_inspect(world, NULL), or name a snapshot.", file=sys.stderr)
        if sys.platform == "linux":
            print("A project of `volery new` makes that call while `volery live` runs it.", file=sys.stderr)
    return None


def _stored(args: argparse.Namespace) -> Source | None:
    try:
        return Stored(args.snapshot, args.other, args.schema)
    except Failure as failure:
        print(failure, file=sys.stderr)
        return None


def _open_browser(address: str, private: Path) -> None:
    # Other users can read a command line, so the browser is given a private file that leads to the address.
    door = private / "inspect.html"
    door.write_text(f'<!doctype html><meta http-equiv="refresh" content="0;url={address}">\n', "utf-8")
    # With some browsers this waits until they close.
    threading.Thread(target=webbrowser.open, args=(door.as_uri(),), daemon=True).start()


def run(args: argparse.Namespace) -> int:
    if args.schema and not args.snapshot:
        args.usage_error("--schema goes with a snapshot; a running program knows its own")
    source = _stored(args) if args.snapshot else _running(args.pid)
    if source is None:
        return 1
    with closing(source):
        try:
            server = Server(source, args.port)
        except OSError as error:
            remedy = "choose another with --port, or leave that out"
            print(f"volery: error: cannot listen on port {args.port}: {error.strerror}; {remedy}", file=sys.stderr)
            return 1
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the private folder is removed
        with server, tempfile.TemporaryDirectory(prefix="volery-") as private, suppress(KeyboardInterrupt):
            print(f"The inspector is at {server.address}\nPress Ctrl+C to end it.", flush=True)
            if not args.no_browser:
                _open_browser(server.address, Path(private))
            server.serve_forever()
    return 0
