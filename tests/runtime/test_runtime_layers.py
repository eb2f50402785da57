"""The runtime's folders are layers: each uses only those below it, by its includes and by the calls that it links."""

import graphlib
import re
import subprocess
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parents[2] / "runtime/src"
LAYERS = [
    ["os"],
    ["core"],
    ["json", "spatial"],
    ["storage"],
    ["command"],
    ["exec"],
    ["change"],
    ["world"],
    ["snapshot"],
    ["debug"],
    ["inspect"],
]
HEIGHTS = {folder: height for height, folders in enumerate(LAYERS) for folder in folders}
LARGEST_CIRCLE = 3


def forbidden(uses):
    """Of a graph whose nodes are `folder/file`."""
    pairs = ((user, used, user.split("/")[0], used.split("/")[0]) for user in uses for used in uses[user])
    return sorted((user, used) for user, used, a, b in pairs if a != b and HEIGHTS[a] <= HEIGHTS[b])


def circles(uses):
    """The sets of files that all reach each other."""
    group_of = {name: frozenset([name]) for name in {*uses, *(used for each in uses.values() for used in each)}}
    while True:
        graph = {group: set() for group in group_of.values()}
        for user in uses:
            graph[group_of[user]] |= {group_of[used] for used in uses[user]} - {group_of[user]}
        try:
            graphlib.TopologicalSorter(graph).prepare()
        except graphlib.CycleError as error:
            merged = frozenset().union(*error.args[1])
            group_of.update(dict.fromkeys(merged, merged))
        else:
            return [sorted(group) for group in graph if len(group) > 1]


def name_of(path):
    return path.resolve().relative_to(SOURCE).as_posix()


@pytest.fixture(scope="module")
def calls(tmp_path_factory):
    """Which file needs a symbol of which. Nothing is optimised, so that no call is hidden."""
    folder = tmp_path_factory.mktemp("objects")
    defined, needed = {}, {}
    for path in set(SOURCE.rglob("*.c")) - set(SOURCE.glob("os/windows/*")):
        command = ["cc", "-std=c11", f"-I{SOURCE.parent / 'include'}", "-c", path, "-o", folder / "file.o"]
        subprocess.run(command, check=True)
        symbols = subprocess.run(["nm", "-g", folder / "file.o"], check=True, capture_output=True, text=True).stdout
        needed[name_of(path)] = set(re.findall(r" U (\w+)", symbols))
        defined.update(dict.fromkeys(re.findall(r" [TRDB] (\w+)", symbols), name_of(path)))
    return {name: {defined[symbol] for symbol in symbols if symbol in defined} for name, symbols in needed.items()}


def test_no_folder_includes_one_that_it_may_not():
    includes = {
        name_of(path): {
            name_of(path.parent / name) for name in re.findall(r'#include "(?!volery)(.+)"', path.read_text())
        }
        for path in SOURCE.rglob("*.[ch]")
    }
    assert {name.split("/")[0] for name in includes} == set(HEIGHTS)
    assert forbidden(includes) == []


def test_no_folder_calls_one_that_it_may_not(calls):
    assert "change/flush.c" in calls["world/step.c"]
    assert forbidden(calls) == []


def test_no_circle_of_calls_is_large(calls):
    assert [circle for circle in circles(calls) if len(circle) > LARGEST_CIRCLE] == []


def test_only_one_folder_knows_the_system():
    portable = "assert|ctype|errno|float|inttypes|limits|math|std\\w+|string|jsmn|cpuid|\\w+intrin"
    for path in SOURCE.rglob("*.[ch]"):
        if not name_of(path).startswith("os/"):
            assert not re.search(rf"#include <(?!({portable})\.h>)", path.read_text()), path
            assert not re.search("_WIN32|__linux__|__APPLE__|__EMSCRIPTEN", path.read_text()), path


def test_every_file_opens_by_saying_what_it_is():
    assert [name_of(path) for path in SOURCE.rglob("*.[ch]") if not path.read_text().startswith("/*")] == []


def test_planted_faults_are_found():
    uses = {"core/a": {"world/b"}, "json/c": {"spatial/d", "json/e", "core/a"}}
    assert forbidden(uses) == [("core/a", "world/b"), ("json/c", "spatial/d")]
    ring = {"a": {"b"}, "b": {"a", "c"}, "c": {"d"}, "d": {"b", "e"}}
    assert circles(ring) == [["a", "b", "c", "d"]]
