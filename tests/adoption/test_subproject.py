"""Volery as a Meson subproject, from a git URL, with nothing installed."""

import sys

import pytest
from adoption_support import FLIGHT, ROOT, bare_machine, commit_working_tree, from_the_manual, quoted

from volery import __version__

BUILD = "ninja -C build game"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    shell = bare_machine(tmp_path_factory.mktemp("subproject"))
    repository = commit_working_tree(shell)
    shell.at(".", PYTHONPATH=ROOT / "codegen")(f"{quoted(sys.executable)} -m volery new 'my game' --name game")
    project = shell.at("my game")
    wrap = from_the_manual("subprojects/volery.wrap")
    project.write("subprojects/volery.wrap", wrap.replace("file:///path/to/volery", repository.as_uri()))
    project("meson setup build -Dbuildtype=plain -Dwerror=true && meson test -C build -t 0")
    return project


def test_it_runs_and_gets_only_the_compiler_and_the_runtime(project):
    assert project("build/game") == FLIGHT
    assert project("meson test -C build --list --no-rebuild").split() == ["runs", "parsers"]
    assert "droneshow" not in project.read("build/build.ninja")
    assert project("meson introspect build --installed").strip() == "{}"
    assert project("meson devenv -C build volery --version") == f"volery {__version__}\n"


@pytest.mark.parametrize(
    ("source", "old", "new"),
    [
        ("emit/templates/types.h.j2", "#include <volery.h>", "#include <volery.h> /* a new template */"),
        ("emit/generate.py", "Do not edit.", "Do not edit: a new generator."),
    ],
)
def test_a_change_to_the_compiler_generates_again(source, old, new, project):
    project.replace(f"subprojects/volery/codegen/volery/{source}", old, new)
    assert project.recompiled(BUILD) == {"game", "main", "systems"}
    assert new in project.read("build/schema/game/types.h")
    assert "no work to do" in project(BUILD)
