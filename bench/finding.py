"""An index by value: finds against a plain hash table and a smaller world, and a tick that changes no name."""

from __future__ import annotations

from pathlib import Path

from common import Result, output, result

_PEERS = {
    "thousand": "a hash table in plain C",
    "million": "a hash table in plain C",
    "name": "1,000 entities in place of a million",
    "unchanged": "a tick after one name has changed",
}


def measure(build: Path, runs: int) -> list[Result]:
    rows = [line.split() for line in output(build / "bench/find/find", runs).splitlines()]
    results = []
    for name, peer in _PEERS.items():
        ours, theirs = ([float(row[side]) for row in rows if row[0] == name] for side in (1, 2))
        results.append(result(f"find-{name}", ours, peer, theirs))
    return results
