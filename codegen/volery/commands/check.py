"""`volery check`."""

from __future__ import annotations

import argparse
import json

from ..lang.diagnostics import Diagnostics
from . import checked_schema, load_schema


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("schema", metavar="SCHEMA", help="the root .ecs file")
    parser.add_argument("--json", action="store_true", help="print the diagnostics as a JSON array on standard output")


def run(args: argparse.Namespace) -> int:
    if not args.json:
        return 0 if load_schema(args.schema) else 1
    diagnostics = Diagnostics()
    schema = checked_schema(args.schema, diagnostics)
    print(json.dumps(diagnostics.as_json(), indent=2))
    return 0 if schema else 1
