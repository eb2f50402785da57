"""The packages of a finished build for the web, with the manual's commands:

VOLERY_WEB_BUILD=build-web pytest tests/adoption/test_emscripten.py
"""

import os

import pytest
from adoption_support import FLIGHT, ROOT, Shell, from_the_manual, quoted

BUILD = os.environ.get("VOLERY_WEB_BUILD")
NODE = "node --no-experimental-fetch"
# EXIT_RUNTIME ends node once `main` has, though the pool's threads live on.
LINK = "-sNODERAWFS -sALLOW_MEMORY_GROWTH -sEXIT_RUNTIME -sPTHREAD_POOL_SIZE=2"

pytestmark = pytest.mark.skipif(not BUILD, reason="VOLERY_WEB_BUILD names no build for the web")


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    Shell(folder, os.environ)(f"meson install -C {quoted(ROOT / BUILD)} --no-rebuild --destdir {quoted(folder)}")
    return next(folder.rglob("bin/volery")).parent.parent


@pytest.fixture
def starter(prefix, tmp_path):
    shell = Shell(tmp_path, {"NODE_PATH": "/usr/share/nodejs", **os.environ})
    shell(f"{quoted(prefix)}/bin/volery new game")
    shell.replace("game/src/main.c", "{.log = log_problem}", "{.log = log_problem, .threads = 2}")
    return shell.at("game")


def test_meson(starter, prefix):
    starter.write("moved.ini", "[binaries]\npkgconfig = ['pkg-config', '--define-prefix']\n")
    files = f"--cross-file {quoted(ROOT)}/tools/cross/web.ini --cross-file moved.ini"
    starter(f"meson setup build {files} --pkg-config-path {quoted(prefix)}/lib/pkgconfig -Dc_link_args='{LINK}'")
    assert "-msimd128" in starter("ninja -v -C build")
    assert starter(f"{NODE} build/game.js") == FLIGHT


def test_cmake(starter, prefix):
    starter.write("CMakeLists.txt", from_the_manual("CMakeLists.txt").replace(" TESTS game_tests", ""))
    starter(f"LDFLAGS='{LINK}' emcmake cmake -B build -G Ninja -Dvolery_DIR={quoted(prefix)}/lib/cmake/volery")
    assert "-msimd128" in starter("ninja -v -C build")
    assert starter(f"{NODE} build/game.js") == FLIGHT
