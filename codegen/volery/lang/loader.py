"""Reads a root file and all that it imports."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import NamedTuple

from . import syntax
from .diagnostics import Diagnostics, Span
from .lexer import Token, normalize_text
from .parser import parse

MAX_FILE_BYTES = 16 << 20


class Program:
    """The declarations of every file, with each import replaced by what it names."""

    def __init__(self) -> None:
        self.name = ""
        self.json_suffix = ""
        self.files: list[str] = []  # the root first
        self.layers: dict[str, str] = {}  # by file
        self.layer_spans: dict[str, Span] = {}
        self.finished: dict[str, int] = {}  # a file has a higher number than any that it imports
        self.imports: list[tuple[Token, str]] = []
        self.declarations: list[syntax.Declaration] = []
        self.incomplete = False  # some declarations were lost, so an unknown name proves nothing


class _OpenFile(NamedTuple):
    path: str
    identity: str
    remaining: Iterator[syntax.Declaration]


def read_source(path: str, diagnostics: Diagnostics, named_at: Span | None = None) -> str | None:
    """The text exactly as stored, or None after an error."""
    where = named_at or Span(path, 1, 1, 0)
    try:
        with open(path, "rb") as stream:
            data = stream.read(MAX_FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        hint = "an import's path is relative to the file that holds it" if named_at else "check the path"
        if os.path.isfile(f"{path}.ecs"):
            hint = "add `.ecs` to the name"
        elif os.path.isdir(path):
            hint = "name an .ecs file in it"
        diagnostics.error("E001", where, f"cannot read `{path}`: {getattr(error, 'strerror', error)}", hint)
        return None
    return decode_source(data, path, diagnostics, where)


def decode_source(data: bytes, path: str, diagnostics: Diagnostics, named_at: Span) -> str | None:
    if len(data) > MAX_FILE_BYTES:
        diagnostics.error("E001", named_at, f"`{path}` is larger than 16 MiB", "split it, and import the parts")
        return None
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        lines = normalize_text(data[: error.start].decode()).split("\n")
        diagnostics.sources[path] = normalize_text(data.decode(errors="replace"))
        span = Span(path, len(lines), len(lines[-1]) + 1, 1)
        diagnostics.error("E001", span, f"byte 0x{data[error.start]:02x} is not UTF-8", "save the file as UTF-8")
        return None


def schema_files(folder: str) -> list[str]:
    """The `.ecs` files under a folder, but for those in hidden folders and build trees."""
    found = []
    for parent, folders, files in os.walk(folder):
        if parent != folder and ("build.ninja" in files or "CMakeCache.txt" in files):
            folders.clear()
            continue
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [os.path.join(parent, name) for name in files if os.path.normcase(name).endswith(".ecs")]
    return sorted(filter(os.path.isfile, found))


def import_path(importer: str, name: str) -> str:
    joined = os.path.join(os.path.dirname(importer), name)
    tidy = os.path.normpath(joined)
    # Dropping `folder/..` changes the meaning where the folder is a link.
    return tidy if tidy == joined or os.path.realpath(tidy) == os.path.realpath(joined) else joined


def load(path: str, diagnostics: Diagnostics, overlay: dict[str, str] | None = None) -> Program:
    """`overlay` maps paths to texts that stand in for the files, such as an editor's unsaved buffers."""
    return _Loader(diagnostics, overlay or {}).load(path)


class _Loader:
    def __init__(self, diagnostics: Diagnostics, overlay: dict[str, str]) -> None:
        self.diagnostics = diagnostics
        self.overlay = {os.path.realpath(path): text for path, text in overlay.items()}
        self.program = Program()
        self.stack: list[_OpenFile] = []
        self.paths: dict[str, str] = {}  # by identity

    def load(self, root: str) -> Program:
        program = self.program
        self.enter(root, os.path.realpath(root), None)
        while self.stack:
            node = next(self.stack[-1].remaining, None)
            if node is None:
                program.finished[self.stack.pop().path] = len(program.finished)
            elif node.keyword.text == "import":
                self.follow(node.name)
            elif node.keyword.text not in syntax.DIRECTIVES:
                program.declarations.append(node)
        program.name = program.layers.get(root, "")
        return program

    def follow(self, name: Token) -> None:
        path = import_path(name.file, name.string)
        identity = os.path.realpath(path)
        if identity not in self.paths:
            self.enter(path, identity, name.span)
        elif self.paths[identity] not in self.program.finished:
            start = [file.identity for file in self.stack].index(identity)
            cycle = " -> ".join(os.path.basename(file.path) for file in [*self.stack[start:], self.stack[start]])
            hint = "remove this import: every file of a schema sees the declarations of all the others"
            self.diagnostics.error("E004", name.span, f"the imports form a cycle: {cycle}", hint)
        self.program.imports.append((name, self.paths.get(identity, path)))

    def enter(self, path: str, identity: str, named_at: Span | None) -> None:
        program = self.program
        text = self.overlay[identity] if identity in self.overlay else read_source(path, self.diagnostics, named_at)
        if text is None:
            program.incomplete = True
            return
        self.diagnostics.sources[path] = text = normalize_text(text)
        file = parse(text, path, self.diagnostics)
        program.incomplete |= file.damaged
        program.files.append(path)
        if name := self.directive(file, "schema"):
            program.layers[path] = name.text
            program.layer_spans.setdefault(name.text, name.span)
        elif self.stack:
            program.layers[path] = program.layers[self.stack[-1].path]
        else:
            program.layers[path] = ""
            if not file.damaged:
                hint = "start it with `schema name;`, or name the file that imports this one"
                self.diagnostics.error("E005", Span(path, 1, 1, 1), "the root file has no `schema` line", hint)
        if (suffix := self.directive(file, "json_suffix")) and not program.json_suffix:
            program.json_suffix = suffix.string
        self.paths[identity] = path
        self.stack.append(_OpenFile(path, identity, iter(file.declarations)))

    def directive(self, file: syntax.File, keyword: str) -> Token | None:
        found = [node for node in file.declarations if node.keyword.text == keyword]
        for node in found[1:]:
            hint = f"keep this one or that of line {found[0].keyword.line}"
            self.diagnostics.error("E005", node.keyword.span, f"this file has a second `{keyword}` line", hint)
        return found[0].name if found else None
