"""What all commands share, and what `volery new` does short of a build; tests/adoption builds its project."""

import pytest
from front_support import volery

from volery import __version__
from volery.cli import COMMANDS


@pytest.mark.parametrize("command", [[], *([name] for name in COMMANDS)], ids=str)
def test_help_and_version(command):
    helped, version = volery(*command, "--help"), volery(*command, "--version")
    assert (helped.returncode, version.returncode) == (0, 0)
    assert helped.stdout.startswith(" ".join(["usage: volery", *command]))
    assert version.stdout == f"volery {__version__}\n"


@pytest.mark.parametrize(("arguments", "said"), [([], "start a Meson project"), (["chekc"], "did you mean `check`?")])
def test_a_missing_or_unknown_command(arguments, said):
    done = volery(*arguments)
    assert done.returncode == 2
    assert said in done.stderr


@pytest.mark.parametrize(
    ("folder", "name"), [("My Space-Game", "my_space_game"), ("2048", "game"), ("test", "game"), ("math", "game")]
)
def test_new_finds_a_name_that_works(folder, name, tmp_path):
    assert volery("new", tmp_path / folder).returncode == 0
    assert volery("check", tmp_path / folder / f"schema/{name}.ecs").stderr == ""
    assert volery("fmt", "--check", tmp_path / folder).returncode == 0


def test_new_refuses_a_bad_name(tmp_path):
    assert volery("new", tmp_path / "made", "--name", "it's").returncode == 2
    assert not (tmp_path / "made").exists()


def test_new_replaces_nothing(tmp_path):
    (tmp_path / "README.md").write_text("mine")
    (tmp_path / "meson.build").write_text("mine")
    refused = volery("new", ".", cwd=tmp_path)
    assert (refused.returncode, refused.stderr) == (1, "meson.build: error: already exists; choose another folder\n")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["README.md", "meson.build"]
    (tmp_path / "meson.build").unlink()
    assert volery("new", ".", cwd=tmp_path).returncode == 0
    assert (tmp_path / "README.md").read_text() == "mine"
