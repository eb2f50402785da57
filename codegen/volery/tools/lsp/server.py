"""Answers an editor's requests."""

from __future__ import annotations

import os
from collections.abc import Callable

from ... import __version__
from ...check.scope import Scope
from ...lang.diagnostics import Diagnostics, Span
from ...lang.lexer import normalize_text, tokenize
from ..formatter import format_source
from . import protocol
from .completion import complete
from .glossary import GLOSSARY
from .navigation import Cursor, definition_at, describe, target_at, uses_of
from .protocol import Connection, Json, path_of, to_characters, to_units, uri_of
from .workspace import Workspace

_CAPABILITIES = {
    "textDocumentSync": {"openClose": True, "change": 1, "save": True},  # 1: each change is the whole text
    "completionProvider": {"triggerCharacters": [".", "@", "(", "<"]},
    "hoverProvider": True,
    "definitionProvider": True,
    "referencesProvider": True,
    "documentFormattingProvider": True,
}
_SEVERITIES = {"error": 1, "warning": 2}


class Server:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.workspace = Workspace()
        self.uris: dict[str, str] = {}  # of the open buffers, as the client spells them
        self.published: set[str] = set()
        self.initialized = self.shut_down = self.stale = False
        self.handlers: dict[str, Callable[[Json], object]] = {
            "initialize": self.initialize,
            "shutdown": self.shutdown,
            "textDocument/didOpen": self.did_open,
            "textDocument/didChange": self.did_change,
            "textDocument/didClose": self.did_close,
            "textDocument/didSave": self.files_changed,
            "workspace/didChangeWatchedFiles": self.files_changed,
            "textDocument/completion": self.completion,
            "textDocument/hover": self.hover,
            "textDocument/definition": self.definition,
            "textDocument/references": self.references,
            "textDocument/formatting": self.formatting,
        }

    def serve(self) -> int:
        while (message := self.connection.receive()) is not None:
            if "method" in message:
                self.dispatch(message)
            if self.stale and self.connection.is_idle():
                self.publish()
        return 0 if self.shut_down else 1

    def dispatch(self, message: Json) -> None:
        method = str(message["method"])
        if not self.initialized and method != "initialize":
            code, reason = protocol.SERVER_NOT_INITIALIZED, "send `initialize` first"
        elif self.shut_down:
            code, reason = protocol.INVALID_REQUEST, "the server has shut down"
        elif method not in self.handlers:
            code, reason = protocol.METHOD_NOT_FOUND, f"no method `{method}`"
        else:
            try:
                result = self.handlers[method](message.get("params") or {})
            except (LookupError, TypeError, AttributeError, ValueError) as error:
                code, reason = protocol.INVALID_PARAMS, f"cannot serve `{method}`: {error!r}"
            else:
                if "id" in message:
                    self.connection.send(id=message["id"], result=result)
                return
        if "id" in message:
            self.connection.refuse(message["id"], code, reason)
        elif code == protocol.INVALID_PARAMS:
            self.connection.send(method="window/logMessage", params={"type": 1, "message": reason})

    def initialize(self, params: Json) -> Json:
        uris = [folder["uri"] for folder in params.get("workspaceFolders") or []] or [params.get("rootUri")]
        self.workspace.folders = [path_of(uri) for uri in uris if uri]
        self.initialized = True
        return {"capabilities": _CAPABILITIES, "serverInfo": {"name": "volery", "version": __version__}}

    def shutdown(self, params: Json) -> None:
        self.shut_down, self.stale = True, False

    def did_open(self, params: Json) -> None:
        self.store(params["textDocument"]["uri"], params["textDocument"]["text"])
        self.files_changed(params)

    def did_change(self, params: Json) -> None:
        self.store(params["textDocument"]["uri"], params["contentChanges"][-1]["text"])

    def did_close(self, params: Json) -> None:
        path = path_of(params["textDocument"]["uri"])
        self.workspace.buffers.pop(path, None)
        self.uris.pop(path, None)
        self.files_changed(params)

    def files_changed(self, params: Json) -> None:
        self.workspace.invalidate(rescan=True)
        self.stale = True

    def store(self, uri: str, text: str) -> None:
        path = path_of(uri)
        self.workspace.buffers[path] = normalize_text(text)
        self.uris[path] = uri
        self.workspace.invalidate(rescan=False)
        self.stale = True

    def publish(self) -> None:
        """For every file of every schema that has a file open."""
        self.stale = False
        found: dict[str, list[Json]] = {uri: [] for uri in (*self.published, *self.uris.values())}
        for scope in dict.fromkeys(map(self.workspace.scope_of, self.workspace.buffers)):
            for item in scope.diagnostics.items:
                location = self.location(scope, item.span)
                entry = {
                    "range": location["range"],
                    "severity": _SEVERITIES[item.severity],
                    "code": item.code,
                    "source": "volery",
                    "message": f"{item.message}\n{item.hint}",
                }
                if entry not in found.setdefault(location["uri"], []):
                    found[location["uri"]].append(entry)
        self.published = {uri for uri, entries in found.items() if entries}
        for uri, entries in found.items():
            self.connection.send(method="textDocument/publishDiagnostics", params={"uri": uri, "diagnostics": entries})

    def location(self, scope: Scope, span: Span) -> Json:
        line = scope.diagnostics.source_line(span) or ""
        start, end = (
            {"line": span.line - 1, "character": to_units(line, span.column - 1 + offset)}
            for offset in (0, span.length)
        )
        uri = self.uris.get(os.path.realpath(span.file)) or uri_of(span.file)
        return {"uri": uri, "range": {"start": start, "end": end}}

    def locate(self, params: Json) -> tuple[Scope, Cursor]:
        path = path_of(params["textDocument"]["uri"])
        scope = self.workspace.scope_of(path)
        file = next((file for file in scope.program.files if os.path.realpath(file) == path), path)
        number = params["position"]["line"] + 1
        line = scope.diagnostics.source_line(Span(file, number, 1, 0)) or ""
        return scope, Cursor(file, number, to_characters(line, params["position"]["character"]) + 1)

    def completion(self, params: Json) -> list[Json]:
        scope, cursor = self.locate(params)
        lines = scope.diagnostics.sources[cursor.file].split("\n")[: cursor.line]
        return complete(scope, "\n".join([*lines[:-1], lines[-1][: cursor.column - 1]]))

    def hover(self, params: Json) -> Json | None:
        scope, cursor = self.locate(params)
        if target := target_at(scope, cursor):
            text = describe(scope, target)
        else:
            tokens = tokenize(scope.diagnostics.sources[cursor.file], cursor.file, Diagnostics())
            text = next((GLOSSARY[each.text] for each in tokens if cursor.touches(each) and each.text in GLOSSARY), "")
        return {"contents": {"kind": "markdown", "value": text}} if text else None

    def definition(self, params: Json) -> Json | None:
        scope, cursor = self.locate(params)
        span = definition_at(scope, cursor)
        return self.location(scope, span) if span else None

    def references(self, params: Json) -> list[Json]:
        scope, cursor = self.locate(params)
        target = target_at(scope, cursor)
        if not target:
            return []
        omitted = None if params.get("context", {}).get("includeDeclaration") else target.span
        return [self.location(scope, span) for span in uses_of(scope, target) if span != omitted]

    def formatting(self, params: Json) -> list[Json] | None:
        path = path_of(params["textDocument"]["uri"])
        text = self.workspace.buffers[path]
        formatted = format_source(text, path, Diagnostics())
        if formatted is None or formatted == text:
            return None if formatted is None else []
        last_line = text.rpartition("\n")[2]
        end = {"line": text.count("\n"), "character": to_units(last_line, len(last_line))}
        return [{"range": {"start": {"line": 0, "character": 0}, "end": end}, "newText": formatted}]
