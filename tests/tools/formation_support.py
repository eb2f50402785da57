"""Runs droneshow-formation inside the test's process, and measures what it writes."""

import contextlib
import io
import json
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tools"))

from formation.cli import run  # noqa: E402


def needs(command):
    return pytest.mark.skipif(not shutil.which(command), reason=f"{command} is not installed")


def invoke(*arguments):
    """Give the exit status, standard output and standard error."""
    out, err = io.TextIOWrapper(io.BytesIO()), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        try:
            status = run([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
    out.seek(0)
    return status, out.read(), err.getvalue()


def make(*arguments):
    """Give positions and colours; the colours are None if the file has none."""
    status, out, err = invoke(*arguments, "-o", "-")
    assert status == 0, err
    points = json.loads(out)["points"]
    colors = np.array([point["color"] for point in points]) if "color" in points[0] else None
    return np.array([point["position"] for point in points], float), colors


def refusal(*arguments):
    status, out, err = invoke(*arguments, "-o", "-")
    assert (status, out) == (1, ""), err
    return err


def messages(*arguments):
    status, _, err = invoke(*arguments, "-o", "-")
    assert status == 0, err
    return err


def save(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def steps(positions):
    return np.linalg.norm(np.diff(positions, axis=0), axis=1)


def distances(a, b):
    return np.linalg.norm(a[:, None] - b[None], axis=2)


def distances_to_segments(points, starts, ends):
    offset, along = points[:, None] - starts, ends - starts
    t = ((offset * along).sum(2) / (along**2).sum(1)).clip(0, 1)
    return np.linalg.norm(offset - t[..., None] * along, axis=2)
