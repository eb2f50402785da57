"""The show in data/ is whole, and matches the scripts that make it."""

import json
import subprocess
import sys

import numpy as np
from formation_support import ROOT
from PIL import Image

DATA = ROOT / "data"


def components(timeline):
    for sequence in json.loads((DATA / f"timeline/{timeline}.json").read_text())["sequences"]:
        for holder in (sequence, *sequence.get("groups", [])):
            yield from holder["components"].values()


def test_every_formation_is_used_and_present():
    parts = [*components("volery"), *components("pictures")]
    assert {ROOT / part["file"] for part in parts if "file" in part} == set((DATA / "formation").iterdir())


def test_pictures_match_their_script(tmp_path):
    subprocess.run([sys.executable, ROOT / "tools/draw-pictures.py", tmp_path], check=True)
    assert {path.name for path in tmp_path.iterdir()} == {path.name for path in (DATA / "pictures").iterdir()}
    for path in tmp_path.iterdir():
        with Image.open(path) as drawn, Image.open(DATA / "pictures" / path.name) as kept:
            # Versions of Pillow differ a little along outlines.
            assert np.abs(np.asarray(drawn, float) - np.asarray(kept)).mean() < 1, path.name


def test_formations_match_their_script(tmp_path):
    subprocess.run([ROOT / "tools/make-formations.sh", tmp_path], check=True, capture_output=True)
    for kept in (DATA / "formation").iterdir():
        old, new = (
            np.array([point["position"] for point in json.loads(path.read_text())["points"]])
            for path in (kept, tmp_path / kept.name)
        )
        assert np.abs(old - new).max() < 0.002, kept.name
