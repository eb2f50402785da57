"""The benchmarks' workloads build without a warning, and their two sides agree. Nothing is timed."""

import sys
from pathlib import Path

import pytest

sys.path.append(str(Path(__file__).resolve().parents[2] / "bench"))
import workloads

QUICK_BUILD = ("-O1", "-DVY_NO_DISPATCH", "-DBRIEF", "-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Werror")


@pytest.mark.parametrize("name", workloads.NAMES)
def test_volery_and_plain_c_agree(name, build_dir, tmp_path):
    volery, plain = workloads.programs(name, build_dir, tmp_path, QUICK_BUILD)
    workloads.in_turn(name, [volery, 2], [plain], runs=1)
