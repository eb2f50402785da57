"""Text to tokens."""

from __future__ import annotations

import json
import re

from .diagnostics import Diagnostics, Span

_MAX_NUMBER_LENGTH = 400

_TOKEN = re.compile(
    r"""[ \t\f\v]*(?:
      (?P<name>[^\W\d]\w*)
    | (?P<mark>[=!]=|[{}()\[\]<>;:,=?@]|\.\.|\.(?![0-9]))
    | (?P<newline>\n)
    | (?P<number>[-+]?(?:0[xX][0-9a-fA-F]+|(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?))
    | (?P<comment>//[^\n]*|/\*.*?(?:\*/|\Z))
    | (?P<string>"(?:[^"\\\n]|\\[^\n])*")
    | (?P<open_string>"[^\n]*)
    | (?P<end>\Z)
    | (?P<stray>[^\w\s{}()\[\]<>;:,=?@"/.]+|.)
    )""",
    re.VERBOSE | re.DOTALL,
)

_STRAY_HINTS = {
    "#": 'a comment starts with `//`, a colour is `[255, 128, 0]`, and another file is read by `import "file.ecs";`',
    "'`\u2018\u2019\u201c\u201d": 'a string is written in plain double quotes, `"`',
    "&|": "a schema has no expressions; for two conditions, give one `while` to the phase and one to the system",
    "+*/%^": "a schema has no expressions or pointers: write a plain value or type",
    "-": "a schema has no expressions, and a name is letters, digits and `_`",
    "!~": "to exclude a component, write `without A;`; to negate a condition, `== false`",
    "\u00a0\u200b\ufeff": "this invisible character often comes with pasted text: replace it by a space",
}


class Token:
    """`kind` is name, number, string, comment, invalid or end, or else the punctuation mark itself."""

    __slots__ = ("column", "doc", "file", "kind", "line", "text")

    def __init__(self, kind: str, text: str, file: str, line: int, column: int, doc: str = "") -> None:
        self.kind = kind
        self.text = text
        self.file = file
        self.line = line
        self.column = column
        self.doc = doc  # the `///` lines just before it

    @property
    def span(self) -> Span:
        return Span(self.file, self.line, self.column, len(self.text))

    def through(self, last: Token) -> Span:
        """Up to the end of a later token, if that is on the same line."""
        if last.line != self.line:
            return self.span
        return Span(self.file, self.line, self.column, last.column + len(last.text) - self.column)

    @property
    def string(self) -> str:
        return str(json.loads(self.text, strict=False))

    @property
    def number(self) -> int | float:
        if "x" in self.text or "X" in self.text:
            return int(self.text, 16)
        return int(self.text) if self.text.lstrip("+-").isdigit() else float(self.text)


def normalize_text(text: str) -> str:
    """Drops a byte order mark, and ends every line with a line feed."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def tokenize(text: str, file: str, diagnostics: Diagnostics, keep_comments: bool = False) -> list[Token]:
    """The last token is of kind `end`. Each `invalid` one has been reported."""
    tokens: list[Token] = []
    doc: list[str] = []
    line, line_start = 1, 0
    for match in _TOKEN.finditer(text):
        kind = match.lastgroup or "end"
        if kind == "newline":
            line, line_start = line + 1, match.end()
            continue
        word = match[kind]
        token = Token(word if kind == "mark" else kind, word, file, line, match.start(kind) - line_start + 1)
        if kind == "comment":
            if word.startswith("///") and not word.startswith("////"):
                doc.append(_doc_line(word))
            elif word.startswith("/*"):
                if len(word) < len("/**/") or not word.endswith("*/"):
                    span = Span(file, line, token.column, 2)
                    diagnostics.error("E002", span, "this comment never ends", "close it with `*/`")
                    token.kind = "invalid"
                if "\n" in word:
                    line, line_start = line + word.count("\n"), match.start(kind) + word.rindex("\n") + 1
            if keep_comments or token.kind == "invalid":
                tokens.append(token)
            continue
        if kind != "mark" and (fault := _fault(token)):
            diagnostics.error("E002", token.span, *fault)
            if kind != "name":
                token.kind = "invalid"
        if doc:
            token.doc = "\n".join(doc).strip("\n")
            doc = []
        tokens.append(token)
        if kind == "end":
            break
    return tokens


def _doc_line(comment: str) -> str:
    text = comment[3:].removeprefix(" ")
    if not text.isprintable():
        text = "".join(letter if letter.isprintable() else " " for letter in text)
    return text.rstrip()


def _fault(token: Token) -> tuple[str, str] | None:
    """The message and the hint, if a token is malformed."""
    kind, text = token.kind, token.text
    if kind == "name":
        if not text.isascii() or text[0] == "_":
            return f"`{text}` is not a valid name", "use ASCII letters, digits and `_`, and start with a letter"
    elif kind == "number":
        if len(text) > _MAX_NUMBER_LENGTH:
            return "this number is too long", f"write at most {_MAX_NUMBER_LENGTH} characters"
    elif kind == "string":
        try:
            if b"\0" in token.string.encode():
                return "a string cannot hold a NUL character", "remove it"
        except UnicodeEncodeError:
            return "this string holds half of a surrogate pair", "write the character itself, or both halves"
        except ValueError:
            return "this string has an unknown escape", r"the escapes are \" \\ \/ \b \f \n \r \t and \uXXXX"
    elif kind == "open_string":
        return "this string never ends", r'close it with `"` on the same line; a backslash is written `\\`'
    elif kind == "stray":
        shown = f"`{text[0]}`" if text[0].isprintable() else f"U+{ord(text[0]):04X}"
        hints = (hint for characters, hint in _STRAY_HINTS.items() if text[0] in characters)
        return f"unexpected character {shown}", next(hints, "remove it")
    return None
