"""The editor's buffers, and the schema that each belongs to."""

from __future__ import annotations

import os
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from ...check.frontend import analyze_with_scope
from ...check.scope import Scope
from ...lang.diagnostics import Diagnostics
from ...lang.lexer import normalize_text
from ...lang.loader import import_path, read_source, schema_files
from ...lang.parser import parse

_NEARBY_LEVELS = 3


class _Outline(NamedTuple):
    version: object  # a buffer's text, or a file's time and size
    has_schema_line: bool
    imports: list[str]


class Workspace:
    """Every path here is a real path."""

    def __init__(self) -> None:
        self.folders: list[str] = []
        self.buffers: dict[str, str] = {}
        self._files: set[str] | None = None
        self._importers: dict[str, list[str]] | None = None
        self._outlines: dict[str, _Outline] = {}
        self._scopes: dict[str, Scope] = {}

    def invalidate(self, rescan: bool) -> None:
        self._scopes.clear()
        self._importers = None
        if rescan:
            self._files = None

    def scope_of(self, path: str) -> Scope:
        """The analysis of the whole schema that a file is part of."""
        root = self._root_of(path)
        if root not in self._scopes:
            diagnostics = Diagnostics()
            _, self._scopes[root] = analyze_with_scope(root, diagnostics, self.buffers)
        return self._scopes[root]

    def _root_of(self, path: str) -> str:
        """The nearest file that leads to this one and that nothing imports, for choice one with a `schema` line."""
        importers = self._find_importers()
        reached = [path]
        seen = {path}
        for file in reached:
            fresh = [importer for importer in importers[file] if importer not in seen]
            seen.update(fresh)
            reached += fresh

        def merit(file: str) -> tuple[bool, bool, int]:
            shared = os.path.commonpath([file, path]) if Path(file).drive == Path(path).drive else ""
            return self._outline(file).has_schema_line, not importers[file], len(shared)

        return max(reached, key=merit)

    def _find_importers(self) -> dict[str, list[str]]:
        if self._files is None:
            files = [file for folder in self.folders for file in schema_files(folder)]
            for path in self.buffers:
                for folder in Path(path).parents[:_NEARBY_LEVELS]:
                    files += [str(file) for file in folder.glob("*.ecs") if file.is_file()]
            self._files = {os.path.realpath(file) for file in files}
        if self._importers is None:
            self._importers = defaultdict(list)
            queue = sorted(self._files.union(self.buffers))
            known = set(queue)
            for file in queue:
                for imported in self._outline(file).imports:
                    self._importers[imported].append(file)
                    if imported not in known:
                        known.add(imported)
                        queue.append(imported)
        return self._importers

    def _outline(self, path: str) -> _Outline:
        text = self.buffers.get(path)
        version: object = text
        if text is None:
            if not os.path.isfile(path):
                return _Outline(None, False, [])
            version = os.path.getmtime(path), os.path.getsize(path)
        if path not in self._outlines or self._outlines[path].version != version:
            unheard = Diagnostics()
            if text is None:
                text = read_source(path, unheard) or ""
            nodes = parse(normalize_text(text), path, unheard).declarations
            imports = [import_path(path, node.name.string) for node in nodes if node.keyword.text == "import"]
            has_schema_line = any(node.keyword.text == "schema" for node in nodes)
            self._outlines[path] = _Outline(version, has_schema_line, [os.path.realpath(each) for each in imports])
        return self._outlines[path]
