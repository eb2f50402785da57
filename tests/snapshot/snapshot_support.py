"""What the Python tests of snapshots share."""

import json
import os
import resource
import struct
import subprocess
import sys
import zlib
from pathlib import Path

from time_limit import TIME_LIMIT

ROOT = Path(__file__).resolve().parents[2]
DATA = Path(__file__).parent / "data"
FIRST = 1 << 32  # the entity 0v1


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))


def run(*command, capped=False, **options):
    arguments = [str(each) for each in command]
    limit = cap_memory if capped else None
    return subprocess.run(arguments, capture_output=True, text=True, timeout=TIME_LIMIT, preexec_fn=limit, **options)


def volery_snapshot(*arguments, **options):
    environment = {**os.environ, "PYTHONPATH": str(ROOT / "codegen")}
    return run(sys.executable, "-m", "volery", "snapshot", *arguments, env=environment, **options)


def sample():
    """Integers that are floats stay floats, so that -0 keeps its sign."""
    return json.loads((DATA / "version-1.json").read_text(), parse_int=lambda text: -0.0 if text == "-0" else int(text))


def write(path, tree):
    path.write_text(json.dumps(tree, indent=1))
    return path


def framed(body, version=1):
    start = b"\x89VOLERY\n" + struct.pack("<QII", len(body) + 28, version, 0) + body
    return start + struct.pack("<I", zlib.crc32(start))


def section(name, kind="Table", fields=(), shared=(), dated=False):
    return {"name": name, "kind": kind, "dated": dated, "shared": list(shared), "fields": list(fields)}


def field(name, type_, **more):
    return {"name": name, "type": type_, **more}


def made_up(described, own=None, shared=None):
    """A world of one entity, whose schema has that one section."""
    name, in_table = described["name"], described["kind"] == "Table"
    components = [{"$name": name, **(shared or {})}] if in_table else []
    entity = {"$id": FIRST, **({name: own} if in_table and own else {})}
    stores = {} if in_table else {name: own if described["kind"] == "Scene" else [{"$id": FIRST, **(own or {})}]}
    return {
        "volery_snapshot": 1,
        "schema": {"name": "later", "sections": [described], "watchers": []},
        "clock": {"seed": 0, "rate": 60, "tick": 0, "lag": 0, "frames": 0, "time": 0, "began": False, "epoch": 0},
        "ids": {"count": 1, "free": [], "retired": []},
        "tables": [{"home": True, "grew": True, "seen": [], "components": components, "entities": [entity]}],
        "births": [],
        "families": [],
        "stores": stores,
        "counts": [],
        "turns": [],
        "hooks": [],
    }


def put(tree, path, value):
    """Sets the member at a path such as `tables.0.home`."""
    *steps, last = [int(step) if step.isdigit() else step for step in path.split(".")]
    place = tree
    for step in steps:
        place = place[step]
    place[last] = value
    return tree
