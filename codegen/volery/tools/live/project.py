"""What a Meson build says of a program's live module, and the files that it is made from."""

from __future__ import annotations

import json
import os
import shutil
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

_HOST = "volery-host"
_WATCHED = (".ecs", ".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".inc", ".inl", ".json", "meson.build")

Stamps = dict[str, tuple[int, int, int]]


class Failure(Exception):
    """Says the cause and the remedy."""


@dataclass(frozen=True)
class Project:
    name: str
    module: Path
    host: Path
    folder: Path  # of the meson.build that defines the module
    sources: list[str]  # which may lie outside that folder
    command: list[str]  # builds the module


def find_project(build: Path, name: str | None) -> Project:
    listing = build / "meson-info/intro-targets.json"
    if not listing.is_file():
        raise Failure(f"{build} is not a Meson build; run `meson setup {build}`, or name one with -C")
    targets = json.loads(listing.read_text())
    modules = {
        target["name"].removesuffix("-live"): target
        for target in targets
        if target["type"] == "shared module" and target["name"].endswith("-live")
    }
    if not modules:
        raise Failure(f"{build} has no shared_module('NAME-live'); docs/live-reload.md has the lines for meson.build")
    if name is None and len(modules) == 1:
        (name,) = modules
    if name is None or name not in modules:
        raise Failure(f"name one of these with --target: {', '.join(sorted(modules))}")
    target = modules[name]
    module = Path(target["filename"][0])
    own_host = [Path(each["filename"][0]) for each in targets if each["name"] == _HOST]  # where Volery is built too
    ninja = shutil.which("ninja")
    if ninja is None:
        raise Failure("ninja is not on PATH; install it")
    build = build.resolve()
    outputs = [os.path.relpath(path.parent.resolve() / path.name, build) for path in (module, *own_host)]
    return Project(
        name=name,
        module=module,
        host=own_host[0] if own_host else _host_of_this_command(),
        folder=Path(target["defined_in"]).parent,
        sources=[source for group in target["target_sources"] for source in group.get("sources", [])],
        command=[ninja, "-C", str(build), *outputs],
    )


def _host_of_this_command() -> Path:
    prefix = Path(sys.argv[0]).resolve().parent.parent  # of bin/volery, or a build's codegen/volery
    for folder in ("lib*", "lib*/*", "runtime"):
        for host in sorted(prefix.glob(f"{folder}/{_HOST}")):
            return host
    raise Failure(f"{_HOST} is not under {prefix}; build and install Volery with Meson, and run that `volery`")


def stamps_of(project: Project) -> Stamps:
    """Differs after any save. It goes by path, so an editor may save by renaming."""
    paths = list(project.sources)
    for folder, folders, files in os.walk(project.folder):
        if "build.ninja" in files:
            folders.clear()
            continue
        folders[:] = [name for name in folders if not name.startswith(".") and name != "subprojects"]
        paths += (os.path.join(folder, name) for name in files if name.endswith(_WATCHED) and name[0] != ".")
    stamps = {}
    for path in paths:
        with suppress(OSError):  # it has just been renamed
            status = os.stat(path)
            stamps[path] = (status.st_mtime_ns, status.st_size, status.st_ino)
    return stamps
