"""What the tests of the front end and the language tools share."""

import os
import subprocess
import sys
from pathlib import Path

from volery.diagnostics import Diagnostics
from volery.frontend import analyze

ROOT = Path(__file__).resolve().parents[2]
VOLERY = [sys.executable, "-m", "volery"]
ENVIRONMENT = {**os.environ, "PYTHONPATH": str(ROOT / "codegen")}
HEADER = "schema game; phase Logic fixed 60 { Early = 0, Update = 10 }\n"

# Valid, free of warnings, formatted, and uses every part of the language.
EVERYTHING = (Path(__file__).parent / "everything.ecs").read_text(encoding="utf-8")


def volery(*arguments, cwd=None, **options):
    command = [*VOLERY, *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, env=ENVIRONMENT, capture_output=True, text=True, timeout=60, **options)


def analyze_text(text):
    diagnostics = Diagnostics()
    return analyze("main.ecs", diagnostics, {"main.ecs": text}), diagnostics


def codes(text):
    return [item.code for item in analyze_text(text)[1].items]


def checked(text):
    schema, diagnostics = analyze_text(text)
    assert schema, diagnostics.render()
    return schema


def named(items, name):
    (item,) = [item for item in items if item.name == name]
    return item
