"""The standard layout of a schema file.

It works on tokens, so every comment stays beside what it was beside. It keeps the author's blank lines, line breaks
within a member, and choice between a declaration on one line and one member a line.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from ..lang.diagnostics import Diagnostics
from ..lang.lexer import normalize_text, tokenize
from ..lang.parser import parse

WIDTH = 120
_INDENT = "  "
_OPENERS, _CLOSERS = ("{", "[", "("), ("}", "]", ")")
_TIGHT_BEFORE = (";", ",", ":", "?", ".", "(", ")", "]", "<", ">")
_TIGHT_AFTER = ("(", "[", "<", ".", "..", "@")


@dataclass(eq=False)
class _Piece:
    kind: str  # a token's, or `traits` for the colon after a component's name
    text: str
    breaks: int = 0  # line ends before it
    indent: int = 0  # if it starts a line


def format_source(text: str, path: str, diagnostics: Diagnostics) -> str | None:
    """None after a syntax error. A byte order mark and CRLF line ends are kept."""
    diagnostics.sources[path] = plain = normalize_text(text)
    parse(plain, path, diagnostics)
    if diagnostics.has_errors:
        return None
    pieces = []
    line = 1
    for token in tokenize(plain, path, diagnostics, keep_comments=True)[:-1]:
        word = token.text.rstrip() if token.text.startswith("//") else token.text
        pieces.append(_Piece(token.kind, word, min(token.line - line, 2)))
        line = token.line + word.count("\n")
    result = _render([piece for run in _split(pieces, (";", "}")) for piece in _lay_out(run)])
    if text.partition("\n")[0].endswith("\r"):
        result = result.replace("\n", "\r\n")
    return "\ufeff" + result if text.startswith("\ufeff") else result


def _split(pieces: list[_Piece], ends: tuple[str, ...]) -> Iterator[list[_Piece]]:
    """Into declarations or members, each with the comments before it. One that is only its end mark loses that."""
    run: list[_Piece] = []
    depth = carried_breaks = 0
    has_code = False
    for piece in pieces:
        depth += (piece.kind in _OPENERS) - (piece.kind in _CLOSERS)
        piece.breaks, carried_breaks = max(piece.breaks, carried_breaks), 0
        if piece.kind in ends and not has_code:
            carried_breaks = piece.breaks
            continue
        run.append(piece)
        has_code |= piece.kind != "comment"
        if piece.kind in ends and not depth:
            yield run
            run, has_code = [], False
    if run:
        yield run


def _code(pieces: list[_Piece]) -> list[_Piece]:
    return [piece for piece in pieces if piece.kind != "comment"]


def _lay_out(declaration: list[_Piece]) -> list[_Piece]:
    code = _code(declaration)
    opening = next((piece for piece in code if piece.kind == "{"), None)
    if not opening:
        return _start_line(declaration, 0)
    start = declaration.index(opening) + 1
    header, closing = _start_line(declaration[:start], 0), declaration[-1]
    opening.breaks = opening.indent = 0
    for piece in header:
        piece.kind = "traits" if piece.kind == ":" else piece.kind
    mark = "," if code[0].text in ("enum", "phase") else ";"
    on_one_line = not any(piece.breaks for piece in declaration[start:])
    members = [_terminate(member, mark) for member in _split(declaration[start:-1], (mark, ";"))]
    body = [piece for member in members for piece in member]
    if on_one_line or not body:
        closing.breaks = 0
        dropped = _code(body)[-1:] if mark == "," else []
        short = [*header, *(piece for piece in body if piece not in dropped), closing]
        if not body or len(_render(short[short.index(code[0]) :]).splitlines()[-1]) <= WIDTH:
            return short
    for member in members:
        _start_line(member, 1)
    body[0].breaks = min(body[0].breaks, 1)
    closing.breaks = 1
    return [*header, *body, closing]


def _terminate(member: list[_Piece], mark: str) -> list[_Piece]:
    """Ends its code with the mark, before any comment that follows."""
    code = _code(member)
    if not code:
        return member
    if code[-1].kind in (mark, ";"):
        member.remove(code.pop())
    member.insert(member.index(code[-1]) + 1, _Piece(mark, mark))
    return member


def _start_line(run: list[_Piece], indent: int) -> list[_Piece]:
    """Puts a header or member on a line of its own, and indents the lines on which it carries on."""
    code = _code(run)
    inside = False
    depth = 0
    for piece in run:
        depth -= piece.kind in _CLOSERS
        piece.indent = indent
        if inside:
            piece.breaks = 0 if piece.kind in (";", ",") else min(piece.breaks, 1)
            piece.indent += depth if piece.kind in _CLOSERS else max(depth, 1)
        depth += piece.kind in _OPENERS
        if code and piece is code[0]:
            piece.breaks = max(piece.breaks, 1)
            inside = True
        if code and piece is code[-1]:
            inside = False
    return run


def _is_spaced(previous: _Piece, piece: _Piece) -> bool:
    if "comment" in (previous.kind, piece.kind):
        return True
    if piece.kind in _TIGHT_BEFORE or previous.kind in _TIGHT_AFTER or (previous.kind, piece.kind) == ("{", "}"):
        return False
    return piece.kind != "[" or previous.kind in ("=", ",", ":")


def _render(pieces: list[_Piece]) -> str:
    lines: list[list[str]] = []
    remarks: dict[int, str] = {}  # the `//` comments that follow code, by line
    for position, piece in enumerate(pieces):
        previous = pieces[position - 1]
        if not lines or piece.breaks or previous.text.startswith("//"):
            if lines and piece.breaks > 1:
                lines.append([])
            lines.append([_INDENT * piece.indent, piece.text])
        elif piece.text.startswith("//"):
            remarks[len(lines) - 1] = piece.text
        else:
            lines[-1].append(" " + piece.text if _is_spaced(previous, piece) else piece.text)
    texts = ["".join(line) for line in lines]
    for _, neighbours in groupby(enumerate(remarks), key=lambda pair: pair[1] - pair[0]):
        widths = {number: len(texts[number].rpartition("\n")[2]) for _, number in neighbours}
        column = max(widths.values())
        for number, width in widths.items():
            padding = column - width if column + len(remarks[number]) + 2 <= WIDTH else 0
            texts[number] += " " * (padding + 2) + remarks[number]
    return "".join(text + "\n" for text in texts)
