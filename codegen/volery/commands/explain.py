"""`volery explain`."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path


def explanations() -> dict[str, str]:
    """By code. Each starts with the line `CODE: title`."""
    text = (Path(__file__).parent.parent / "explanations.md").read_text(encoding="utf-8")
    return {section.partition(":")[0]: section.rstrip() for section in text.split("\n## ")[1:]}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("code", metavar="CODE", nargs="?", help="such as E012; with none, all codes are listed")


def run(args: argparse.Namespace) -> int:
    known = explanations()
    if args.code is None:
        print("\n".join(text.partition("\n")[0] for text in known.values()))
    elif args.code.upper() in known:
        print(known[args.code.upper()])
    else:
        print(f"volery: error: no code `{args.code}`; `volery explain` lists them all", file=sys.stderr)
        return 1
    return 0
