"""`volery new`."""

from __future__ import annotations

import argparse
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from .. import __version__, shell
from ..check.frontend import analyze
from ..emit.templating import fill
from ..files import replace_all
from ..lang.diagnostics import Diagnostics

_FILES = (
    "meson.build",
    "README.md",
    ".gitignore",
    "data/ball.json",
    "schema/meson.build",
    "schema/NAME.ecs",
    "src/main.c",
    "src/systems.c",
)

# The program takes the schema's name, and Meson or the project has another use for these.
_TAKEN = frozenset(
    "PHONY all benchmark clean coverage dist distcheck install phony reconfigure schema subprojects test uninstall".split()  # noqa: E501, SIM905
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help="is made if it is missing; no file in it is replaced")
    parser.add_argument("--name", help="of the schema and the program; by default made from the folder's")


def _text(file: str, name: str) -> str:
    return fill(f"new/{file.lstrip('.')}", name=name, version=__version__)


def _is_usable(name: str) -> bool:
    if not re.fullmatch(r"[A-Za-z]\w{0,63}", name, re.ASCII) or name in _TAKEN:
        return False
    return analyze("new.ecs", Diagnostics(), {"new.ecs": _text("schema/NAME.ecs", name)}) is not None


def _name_for(folder: Path) -> str:
    name = re.sub(r"[^a-z0-9]+", "_", folder.resolve().name.lower()).strip("_")
    return name if _is_usable(name) else "game"


def _setup_command() -> str:
    """Tells Meson where this command's own library is, unless pkg-config finds that one by itself."""
    prefix = Path(sys.argv[0]).resolve().parent.parent  # of bin/volery, or a build's codegen/volery
    places = ("lib*/pkgconfig/volery.pc", "lib/*/pkgconfig/volery.pc", "meson-uninstalled/volery-uninstalled.pc")
    ours = next((path.parent for place in places for path in sorted(prefix.glob(place))), None)
    if ours is not None and shutil.which("pkg-config") is not None:
        asked = subprocess.run(["pkg-config", "--variable=pcfiledir", "volery"], capture_output=True, check=False)
        if asked.returncode or Path(asked.stdout.strip().decode(errors="surrogateescape")).resolve() != ours.resolve():
            return f"meson setup build --pkg-config-path {shell.quote(str(ours))}"
    return "meson setup build"


def run(args: argparse.Namespace) -> int:
    folder: Path = args.folder
    name = _name_for(folder) if args.name is None else args.name
    if not _is_usable(name):
        rule = "use letters, digits and `_`, start with a letter, and avoid names that C or Meson has taken"
        print(f"volery new: error: {name!r} cannot name a schema and a program; {rule}", file=sys.stderr)
        return 2
    files = {folder / file.replace("NAME", name): _text(file, name).encode() for file in _FILES}
    for extra in ("README.md", ".gitignore"):  # a fresh clone often has its own
        if os.path.lexists(folder / extra):
            del files[folder / extra]
    if in_the_way := [path for path in files if os.path.lexists(path)]:
        sys.stderr.writelines(f"{path}: error: already exists; choose another folder\n" for path in in_the_way)
        return 1
    replace_all(files)
    steps = [f"cd {shell.quote(str(folder))}", _setup_command(), "meson test -C build", os.path.join("build", name)]
    print(f"Made the project `{name}`. To run it:\n", *steps, sep="\n  ")
    if sys.platform == "linux":
        print("\nThen `volery live` runs it and follows each save, and `volery inspect` beside that shows its world.")
    return 0
