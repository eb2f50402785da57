"""`volery graph`."""

from __future__ import annotations

import argparse
import sys

from ..model import names
from ..plan.schedule import build_schedule
from ..tools.graph import notation
from ..tools.graph.build import flow_graph, schedule_graph
from . import all_known, load_schema

_FORMATS = {"mermaid": notation.mermaid, "dot": notation.dot}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("schema", metavar="SCHEMA", help="the root .ecs file")
    parser.add_argument("--format", choices=_FORMATS, default="mermaid", help="by default mermaid")
    parser.add_argument("--flow", action="store_true", help="draw what each system reads and writes, not the schedule")
    parser.add_argument(
        "--only", metavar="NAME", action="append", default=[], help="draw the flow at this system or data; may repeat"
    )


def run(args: argparse.Namespace) -> int:
    schema = load_schema(args.schema)
    if not schema or not all_known(args.only, [each.name for each in names.declarations(schema)], "declaration"):
        return 1
    schedule = build_schedule(schema)
    graph = flow_graph(schedule, set(args.only)) if args.flow or args.only else schedule_graph(schedule)
    sys.stdout.writelines(f"{line}\n" for line in _FORMATS[args.format](graph))
    return 0
