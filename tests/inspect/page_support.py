"""Starts `volery inspect` as a user does."""

import contextlib
import json
import os
import re
import subprocess
import sys
import urllib.request
from pathlib import Path

from time_limit import TIME_LIMIT

VOLERY_INSPECT = [sys.executable, "-m", "volery", "inspect"]
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def environment(folder, **more):
    """Programs announce themselves in `folder`, so that a test meets none but its own."""
    codegen = Path(__file__).resolve().parents[2] / "codegen"
    return {**os.environ, "PYTHONPATH": str(codegen), "VOLERY_INSPECT_DIR": str(folder), **more}


@contextlib.contextmanager
def inspector(folder, *arguments, **variables):
    """Gives the process, with the page's `address`."""
    command = [*VOLERY_INSPECT, *map(str, arguments)]
    with subprocess.Popen(command, env=environment(folder, **variables), stdout=subprocess.PIPE, text=True) as process:
        try:
            process.address = re.search(r"http://\S+", process.stdout.readline())[0]
            yield process
        finally:
            process.terminate()


def call(address, name, **arguments):
    """On a busy machine a program may seem to stall."""
    request = json.dumps({"call": name, **arguments}).encode()
    for _ in range(30):
        with DIRECT.open(f"{address}api", request, TIME_LIMIT) as response:
            if (reply := json.load(response)).get("trouble") != "stalled":
                break
    return reply
