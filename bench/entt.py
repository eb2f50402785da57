"""The comparisons with EnTT."""

from __future__ import annotations

import math
import os
import re
import shutil
import statistics
import subprocess
import sys
from pathlib import Path

from common import ROOT, Failed, Result, Skipped, output, result

NAMES = ("update", "fragmented", "create", "destroy", "bulk", "churn", "lookup", "lookup-many")
_WITH_GROUPS = ("update", "fragmented")
_SOURCES = ROOT / "bench/ecs"


def _include_folder() -> Path:
    own = ROOT / ".tools/entt"
    if not (own / "include/entt").is_dir() and shutil.which("micromamba"):
        print(f"Installing EnTT from conda-forge into {own}", file=sys.stderr)
        command = ["micromamba", "create", "-q", "-y", "--no-deps", "-p", str(own), "-c", "conda-forge", "entt=3.16"]
        subprocess.run(command, stdin=subprocess.DEVNULL, stdout=sys.stderr, check=False)
    for folder in (own / "include", Path("/usr/local/include"), Path("/usr/include")):
        if (folder / "entt/entt.hpp").is_file():
            return folder
    raise Skipped("EnTT is not installed; install it, or micromamba to fetch it with")


def _build_peer(build: Path) -> tuple[Path, str]:
    include = _include_folder()
    numbers = re.findall(r"define ENTT_VERSION_\w+ (\d+)", (include / "entt/config/version.h").read_text())
    program = build / "bench/peer"
    newest = max(path.stat().st_mtime for path in (*_SOURCES.iterdir(), include / "entt"))
    if not program.exists() or program.stat().st_mtime < newest:
        shared = build / "bench/peer-workload.o"
        output(os.environ.get("CC", "cc"), "-O3", "-march=native", "-c", _SOURCES / "workload.c", "-o", shared)
        flags = ("-std=c++20", "-O3", "-march=native", "-DNDEBUG", f"-I{include}")
        output(os.environ.get("CXX", "c++"), *flags, _SOURCES / "peer.cpp", shared, "-o", program)
    return program, f"EnTT {'.'.join(numbers[:2])}"


def _run(program: Path, workload: str) -> tuple[float, float]:
    ms, check = map(float, output(program, workload).split())
    return ms, check


def measure(name: str, build: Path, runs: int) -> list[Result]:
    peer, title = _build_peer(build)
    ours: list[float] = []
    theirs: dict[str, list[float]] = {each: [] for each in [name, *[f"{name}-groups"] * (name in _WITH_GROUPS)]}
    for _ in range(runs):
        ms, our_check = _run(build / "bench/ours", name)
        ours.append(ms)
        for variant, samples in theirs.items():
            ms, check = _run(peer, variant)
            samples.append(ms)
            # The peer may fuse a multiply and an add, which rounds differently.
            if not check or not math.isclose(our_check, check, rel_tol=1e-6 if name in _WITH_GROUPS else 0):
                raise Failed(f"{variant}: our result is {our_check} and EnTT's is {check}")

    fastest = min(theirs, key=lambda variant: statistics.median(theirs[variant]))
    return [result(name, ours, title + ", groups" * (fastest != name), theirs[fastest])]
