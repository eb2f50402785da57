"""What the tests of the front end and the language tools share."""

import os
import subprocess
import sys
from pathlib import Path

from time_limit import TIME_LIMIT

from volery.check.frontend import analyze
from volery.lang.diagnostics import Diagnostics

ROOT = Path(__file__).resolve().parents[2]
VOLERY = [sys.executable, "-m", "volery"]
ENVIRONMENT = {**os.environ, "PYTHONPATH": str(ROOT / "codegen")}
HEADER = "schema game; phase Logic fixed 60 { Early = 0, Update = 10 }\n"

# Valid, free of warnings, formatted, and uses every part of the language.
EVERYTHING = (Path(__file__).parent / "everything.ecs").read_text(encoding="utf-8")


def volery(*arguments, cwd=None, **options):
    command = [*VOLERY, *map(str, arguments)]
    return subprocess.run(
        command, cwd=cwd, env=ENVIRONMENT, capture_output=True, text=True, timeout=TIME_LIMIT, **options
    )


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


def damage(generator, words):
    words = list(words)
    for _ in range(generator.randint(1, 4)):
        here, there = generator.randrange(len(words)), generator.randrange(len(words))
        kind = generator.randrange(6)
        if kind == 0:
            del words[here : here + generator.randint(1, 6)]
        elif kind == 1:
            words.insert(here, generator.choice([*'{}[]()<>;:,.=?@"\\\0é', "/*", "//", "-1", "1e99", "0", '""']))
        elif kind == 2:
            words[here:here] = words[there : there + generator.randint(1, 12)]
        else:
            # A word of the same look usually parses, and so reaches the checker.
            words[here] = generator.choice([word for word in words if look(word) == look(words[here])])
    return "".join(words)


def look(word):
    return word[0].isupper(), word[0].islower(), word[0].isdigit(), word[0].isspace()
