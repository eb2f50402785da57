"""Acts as a user does: in a folder outside the checkout, with the commands and files that the manual gives."""

import os
import re
import shlex
import shutil
import subprocess
import time
from pathlib import Path
from typing import NamedTuple

from time_limit import TIME_LIMIT

ROOT = Path(__file__).resolve().parents[2]

# The starter's ball is thrown from 0, 10 at 2, 15, and pulled down by 9.8.
FLIGHT = "1 s: at 2.0, 20.0\n2 s: at 4.0, 20.2\n3 s: at 6.0, 10.7\n"


class Shell:
    def __init__(self, folder, environment):
        self.folder, self.environment = folder, environment

    def at(self, folder, **variables):
        return Shell(self.folder / folder, {**self.environment, **{name: str(to) for name, to in variables.items()}})

    def attempt(self, command):
        """Standard error is merged into the output."""
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, "timeout": TIME_LIMIT}
        return subprocess.run(["bash", "-ec", command], cwd=self.folder, env=self.environment, **options)

    def __call__(self, command):
        done = self.attempt(command)
        assert done.returncode == 0, f"{command}\n{done.stdout[-6000:]}"
        return done.stdout

    def fails(self, command):
        done = self.attempt(command)
        assert done.returncode != 0, f"{command}\n{done.stdout[-6000:]}"
        return done.stdout

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        time.sleep(0.02)  # so that the file is newer than what was just built
        path.write_text(text)

    def read(self, name):
        return (self.folder / name).read_text()

    def replace(self, name, old, new):
        assert self.read(name).count(old) == 1, f"{name} should hold this once:\n{old}"
        self.write(name, self.read(name).replace(old, new))

    def recompiled(self, command):
        """The names, less their suffixes, of the object files that a command writes."""
        before = {path: path.stat().st_mtime_ns for path in self.folder.rglob("*.o")}
        self(command)
        after = (path for path in self.folder.rglob("*.o") if path.stat().st_mtime_ns != before.get(path))
        return {re.sub(r"^.*(src|schema)_|\..*", "", path.name.replace(".._", "")) for path in after}


def bare_machine(folder):
    """A shell whose pkg-config knows CUnit alone, so no GL package, and whose first `python3` lacks Jinja2."""
    shell = Shell(folder, {name: os.environ[name] for name in ("PATH", "TMPDIR") if name in os.environ})
    (folder / "pkgconfig").mkdir()
    shutil.copy(Path(shell("pkg-config --variable=pcfiledir cunit").strip(), "cunit.pc"), folder / "pkgconfig")
    shell.write("pyenv/python3", '#!/bin/sh\necho "ModuleNotFoundError" >&2\nexit 1\n')
    (folder / "pyenv/python3").chmod(0o755)
    # Where the only Python with Jinja2 is on PATH, it cannot be hidden.
    has_system_python = shell.attempt("/usr/bin/python3 -c 'import jinja2'").returncode == 0
    path = f"{folder}/pyenv:" * has_system_python + os.environ["PATH"]
    return shell.at(".", PATH=path, HOME=folder, PKG_CONFIG_LIBDIR=folder / "pkgconfig", LC_ALL="C.UTF-8")


def commit_working_tree(shell):
    """Makes `volery`, a repository of the sources as they are now, committed or not."""

    def left_out(folder, names):
        pattern = r"build.*|\.git|\.tools|\..*cache|\.hypothesis" if Path(folder) == ROOT else "__pycache__"
        return [name for name in names if re.fullmatch(pattern, name) or Path(folder, name, "build.ninja").exists()]

    shutil.copytree(ROOT, shell.folder / "volery", ignore=left_out)
    shell.at("volery")("git init -q; git add -A; git -c user.name=test -c user.email=test@localhost commit -qm All")
    return shell.folder / "volery"


def quoted(path):
    return shlex.quote(str(path))


class Block(NamedTuple):
    language: str
    action: str  # `file` replaces the path, `append` adds to it, and `edit` applies a diff
    path: str
    text: str


def blocks_of(page):
    """The fenced blocks of a page of the manual, which open as in ```c append=src/systems.c."""
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return [Block(*found) for found in re.findall(r"^```(\w*)(?: (\w+)=(\S+))?\n(.*?)^```$", text, re.M | re.S)]


def from_the_manual(path):
    (text,) = [block.text for block in blocks_of("integration.md") if block.path == path]
    return text


def split_off_an_import(project):
    """Moves the starter's Gravity into schema/forces.ecs."""
    gravity = re.search(r"component Gravity.*?}\n", project.read("schema/game.ecs"), re.S)[0]
    project.replace("schema/game.ecs", f"/// Pulls a body down.\n{gravity}", 'import "forces.ecs";\n')
    project.write("schema/forces.ecs", gravity)


def check_rebuilds(project, build, program):
    """What every build system must get right, in a starter that has been built with an import split off."""
    assert project(program) == FLIGHT
    assert "volery gen" not in (said := project(build)) and "Generating" not in said and "Compiling" not in said

    project.replace("src/systems.c", "velocity.y -=", "velocity.y +=")
    assert project.recompiled(build) == {"systems"}
    assert project(program).startswith("1 s: at 2.0, 30.0\n")

    project.replace("schema/forces.ecs", "= 9.8", "= 0")
    project(build)
    assert project(program).startswith("1 s: at 2.0, 25.0\n")

    project.write("schema/forces.ecs", "// No C changes.\n" + project.read("schema/forces.ecs"))
    project.write("schema/game.ecs", "/* Every system\n   moves down. */\n\n" + project.read("schema/game.ecs"))
    assert project.recompiled(build) == set()
    assert "volery gen" not in (said := project(build)) and "Generating" not in said

    # A new field moves the others, so a file that was not compiled again would read the wrong ones.
    project.replace("schema/game.ecs", "  position: vec3;", "  mass: f64;\n  position: vec3;")
    project.replace("schema/game.ecs", 'import "forces.ecs";', project.read("schema/forces.ecs"))
    (project.folder / "schema/forces.ecs").unlink()
    assert project.recompiled(build) >= {"game", "main", "systems"}
    assert project(program).startswith("1 s: at 2.0, 25.0\n")
