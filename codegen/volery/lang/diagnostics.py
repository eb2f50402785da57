"""Errors and warnings: collecting them, and showing them to people and to programs."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

_EXCERPT_WIDTH = 160


@dataclass(frozen=True)
class Span:
    """A stretch of one line. Lines and columns count characters from 1."""

    file: str
    line: int
    column: int
    length: int


class Diagnostic(NamedTuple):
    severity: str  # "error" or "warning"
    code: str
    span: Span
    message: str
    hint: str


class Diagnostics:
    def __init__(self) -> None:
        self.has_errors = False
        self.sources: dict[str, str] = {}  # the text of each file that was read, for the excerpts
        self._found: dict[Diagnostic, None] = {}
        self._lines: dict[str, list[str]] = {}

    def error(self, code: str, span: Span, message: str, hint: str) -> None:
        self.has_errors = True
        self._found[Diagnostic("error", code, span, message, hint)] = None

    def warning(self, code: str, span: Span, message: str, hint: str) -> None:
        self._found[Diagnostic("warning", code, span, message, hint)] = None

    @property
    def items(self) -> list[Diagnostic]:
        """By file, in the order read, and then by position."""
        rank = {file: place for place, file in enumerate(self.sources)}
        return sorted(self._found, key=lambda item: (rank.get(item.span.file, -1), item.span.line, item.span.column))

    def render(self) -> str:
        return "\n".join(self._render(item) for item in self.items)

    def as_json(self) -> list[dict[str, str | int]]:
        return [
            {
                "severity": item.severity,
                "code": item.code,
                "file": item.span.file,
                "line": item.span.line,
                "column": item.span.column,
                "length": item.span.length,
                "message": item.message,
                "hint": item.hint,
            }
            for item in self.items
        ]

    def source_line(self, span: Span) -> str | None:
        if span.file not in self._lines:
            self._lines[span.file] = self.sources[span.file].split("\n") if span.file in self.sources else []
        lines = self._lines[span.file]
        return lines[span.line - 1] if 0 < span.line <= len(lines) else None

    def _render(self, item: Diagnostic) -> str:
        span = item.span
        head = _visible(f"{span.file}:{span.line}:{span.column}: {item.severity}[{item.code}]: {item.message}")
        line = self.source_line(span)
        if line is None:
            return f"{head}\n  = {_visible(item.hint)}\n"
        start = span.column - 1
        end = start + min(span.length, _EXCERPT_WIDTH)
        before = ("..." if start > _EXCERPT_WIDTH else "") + line[max(0, start - _EXCERPT_WIDTH) : start]
        after = line[end : end + _EXCERPT_WIDTH] + ("..." if len(line) > end + _EXCERPT_WIDTH else "")
        before, marked, after = _visible(before), _visible(line[start:end]), _visible(after)
        gutter = " " * len(str(span.line))
        excerpt = f"{span.line} | {before}{marked}{after}".rstrip()
        carets = " " * _width(before) + "^" * max(1, _width(marked))
        return f"{head}\n{gutter} |\n{excerpt}\n{gutter} | {carets} {_visible(item.hint)}\n"


def _visible(text: str) -> str:
    """Keeps a file's control characters away from the terminal."""
    if text.isprintable():
        return text
    return "".join(letter if letter.isprintable() else "\ufffd" for letter in text.replace("\t", "    "))


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from unicodedata import combining, east_asian_width

    return sum(2 if east_asian_width(letter) in "WF" else 1 for letter in text if not combining(letter))
