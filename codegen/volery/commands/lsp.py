"""`volery lsp`."""

from __future__ import annotations

import argparse
import sys

from ..tools.lsp.protocol import Connection
from ..tools.lsp.server import Server


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--stdio", action="store_true", help="accepted because some editors pass it; it is the default")


def run(args: argparse.Namespace) -> int:
    return Server(Connection(sys.stdin.buffer, sys.stdout.buffer)).serve()
