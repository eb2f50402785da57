#!/usr/bin/env python3
"""The one hash that the show and each example must end on, however they were built and run.

golden.py NAME PROGRAM      checks a program on each instruction set that the processor has, and on 1 to 16 threads
golden.py --refresh BUILD   rewrites golden.json, after a change that is meant to change results
"""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

FILE = Path(__file__).with_name("golden.json")
ROOT = FILE.parents[2]
GOLDEN = json.loads(FILE.read_text())

# Enough rows to be shared among threads, and enough time for everything to happen.
ARGUMENTS = {
    "droneshow": ["sim", "--root", ROOT, "--drones", "1100"],
    "balls": ["--headless", "--count", "2000", "--ticks", "150"],
    "nbody": ["--headless", "--count", "1500", "--ticks", "60"],
    "hierarchy": ["--headless", "--count", "5461", "--ticks", "30"],
    "fleet": ["--headless", "--count", "24", "--ticks", "1500"],
    "survivors": ["--headless", "--count", "200", "--ticks", "240"],
}
UNSUPPORTED = re.compile("cannot run avx|not supported by this processor")
CHOICES = [("baseline", 1), ("baseline", 3), ("avx2", 2), ("avx2", 16), ("avx512", 1), ("avx512", 7)]


def hash_of(name, command, isa, threads):
    """None where the processor or the build lacks the instruction set. An example that fails its check is an error."""
    arguments = [*command, *ARGUMENTS[name], "--isa", isa, "--threads", str(threads)]
    result = subprocess.run(arguments, capture_output=True, text=True, check=False)
    if result.returncode == 1 and isa != "baseline" and UNSUPPORTED.search(result.stderr):
        return None
    assert result.returncode == 0, result.stdout + result.stderr
    return re.search(r"hash:? ([0-9a-f]{16})", result.stdout)[1]


def check(name, command, choices=CHOICES):
    for isa, threads in choices:
        found = hash_of(name, command, isa, threads)
        print(f"{isa} on {threads} threads: {found or 'skipped'}")
        assert found in (None, GOLDEN[name]), (
            f"{name} ends on {found}, not {GOLDEN[name]}, with {isa} on {threads} threads. "
            "If its results were meant to change, run tests/determinism/golden.py --refresh BUILD"
        )


def refresh(build):
    programs = {name: build / ("app" if name == "droneshow" else "examples") / name for name in ARGUMENTS}
    hashes = {name: hash_of(name, [program], "baseline", 1) for name, program in programs.items()}
    FILE.write_text(json.dumps(hashes, indent=2) + "\n")


if __name__ == "__main__":
    if sys.argv[1] == "--refresh":
        refresh(Path(sys.argv[2]))
    else:
        check(sys.argv[1], [*shlex.split(os.environ.get("MESON_EXE_WRAPPER", "")), *sys.argv[2:]])
