"""Generates C from a schema, and builds and runs it."""

import os
import subprocess

from front_support import ROOT, checked
from time_limit import TIME_LIMIT

from volery.emit.generate import render
from volery.emit.output import write_files

STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Werror"]


def run(*command, cwd=None):
    command = list(map(str, command))
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, errors="replace", timeout=TIME_LIMIT)


def output_of(*command, cwd=None):
    done = run(*command, cwd=cwd)
    assert done.returncode == 0, f"{' '.join(done.args)}\n{done.stdout[-3000:]}\n{done.stderr[:6000]}"
    return done.stdout


class Project:
    """A folder that holds the code of a schema named `game`."""

    def __init__(self, folder, build_dir, text, **sources):
        self.folder = folder
        self.libraries = [build_dir / "runtime/libvolery.a", "-lm", "-pthread"]
        self.schema = checked(text)
        write_files(folder, render(self.schema), "main.ecs")
        (folder / "main.ecs").write_text(text, encoding="utf-8")
        for name, source in sources.items():
            (folder / f"{name}.c").write_text(source, encoding="utf-8")

    def command(self, compiler, *arguments):
        standard = "-std=c++11" if compiler.endswith("++") else "-std=c11"
        return [compiler, standard, *STRICT, "-DVY_NO_DISPATCH", "-I.", f"-I{ROOT}/runtime/include", *arguments]

    def compile(self, compiler, *arguments):
        return output_of(*self.command(compiler, *arguments), cwd=self.folder)

    def compile_as_cpp(self, compiler):
        self.compile(compiler, "-fsyntax-only", "-include", "game/systems.h", "-xc++", os.devnull)

    def link(self, compiler, *arguments):
        self.compile(compiler, *arguments, *self.libraries, "-o", "program")
        return self.folder / "program"

    def parser_tests(self, compiler):
        return run(self.link(compiler, "game_tests.c", "-lcunit"))

    def replace(self, name, old, new):
        path = self.folder / name
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new, 1))
