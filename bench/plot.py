"""Draws the show's cost against its count of drones. It needs Matplotlib.

tools/bench.sh --json show-counts show-million | python3 bench/plot.py docs/images/cost.png
"""

from __future__ import annotations

import argparse
import json
import sys
from importlib import import_module
from operator import itemgetter

FRAME_MS = 1000 / 60
LINES = (("peer_ms", "Hand-written loop", "#8a8a8a"), ("ours_ms", "Volery", "#d9480f"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("picture")
    picture = parser.parse_args().picture
    rows = sorted((row for row in json.load(sys.stdin) if row.get("threads") == 2), key=itemgetter("drones"))
    if not rows:
        parser.error("the input has no results of show-counts or show-million")

    # By name, since mypy has no types for it.
    figure = import_module("matplotlib.figure").Figure(figsize=(10, 3.8), layout="constrained")
    each_tick, each_drone = figure.subplots(1, 2)
    drones = [row["drones"] for row in rows]
    for key, label, color in LINES:
        ms = [row[key] / row["ticks"] for row in rows]
        each_tick.loglog(drones, ms, "o-", color=color, label=label)
        each_drone.semilogx(
            drones, [1e6 * time / count for time, count in zip(ms, drones, strict=True)], "o-", color=color
        )
    each_tick.axhline(FRAME_MS, color="black", linestyle=":", label="60 Hz")
    each_tick.set(ylabel="ms a tick")
    each_tick.yaxis.set_major_formatter("{x:g}")
    each_tick.legend(loc="lower right")
    each_drone.set(ylabel="ns a drone in a tick", ylim=(0, None))
    for axes in (each_tick, each_drone):
        axes.set(xlabel="drones")
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.grid(alpha=0.3)
    figure.suptitle("The reference show on two threads: the mean of all its ticks")
    figure.savefig(picture, dpi=110, metadata={"Software": None})


if __name__ == "__main__":
    main()
