"""Tokens to a syntax tree. After an error it resumes at the next member, or else at the next declaration."""

from __future__ import annotations

from collections.abc import Callable
from typing import NoReturn

from . import syntax
from .clauses import CLAUSES, KEYWORDS_WITHIN, Shape
from .diagnostics import Diagnostics, Span
from .lexer import Token, tokenize
from .suggest import article, choose, one_of
from .syntax_hints import hint_for

MAX_NESTING = 32


class _Abandon(Exception):
    """Leaves the construct in which an error has just been reported."""


def parse(text: str, path: str, diagnostics: Diagnostics) -> syntax.File:
    return _Parser(tokenize(text, path, diagnostics), diagnostics).file(path)


class _Cursor:
    def __init__(self, tokens: list[Token], diagnostics: Diagnostics) -> None:
        self.tokens = tokens
        self.diagnostics = diagnostics
        self.position = 0
        self.token = tokens[0]
        self._last_error = -1
        self._construct = ("", 0)

    def begin(self, construct: str) -> int:
        self._construct = (construct, self.position)
        return self.position

    def known_mistake(self) -> str | None:
        """The hint, if the construct being read went wrong here in a way that `syntax_hints` knows."""
        construct, start = self._construct
        return hint_for(construct, self.tokens, start, self.position)

    def peek(self, distance: int = 1) -> Token:
        return self.tokens[min(self.position + distance, len(self.tokens) - 1)]

    def advance(self) -> Token:
        token = self.token
        if token.kind != "end":
            self.position += 1
            self.token = self.tokens[self.position]
        return token

    def accept(self, text: str) -> Token | None:
        return self.advance() if self.token.text == text else None

    def expect(self, kind: str, what: str = "", hint: str = "") -> Token:
        if self.token.kind != kind:
            self.fail(what or f"`{kind}`", hint or f"add {what or f'`{kind}`'} here")
        return self.advance()

    def expect_word(self, words: tuple[str, ...], what: str = "") -> Token:
        if self.token.text not in words:
            self.fail(what or one_of(words), choose(self.token.text, words))
        return self.advance()

    def report(self, message: str, hint: str, span: Span | None = None) -> None:
        if self.token.kind != "invalid" and self.position != self._last_error:
            self.diagnostics.error("E003", span or self.token.span, message, hint)
        self._last_error = self.position

    def fail(self, what: str, hint: str) -> NoReturn:
        if self.token.kind == "end":
            self.report(f"expected {what}, found the end of the file", hint, self.after_previous())
        else:
            self.report(f"expected {what}, found `{self.token.text[:40]}`", self.known_mistake() or hint)
        raise _Abandon

    def after_previous(self) -> Span:
        previous = self.peek(-1)
        return Span(previous.file, previous.line, previous.column + len(previous.text), 1)

    def starts_line(self) -> bool:
        return self.position == 0 or self.peek(-1).line != self.token.line

    def at_declaration(self) -> bool:
        """No member starts with a declaration's keyword and then a name or string."""
        token = self.token
        return token.kind == "end" or (token.text in syntax.KEYWORDS and self.peek().kind in ("name", "string"))

    def terminator(self, mark: str) -> None:
        """It is optional before a closing brace. One that is missing at a line's end costs nothing else."""
        if self.accept(mark) or self.token.kind == "}":
            return
        if self.token.kind == "end" or (self.token.kind == "name" and self.starts_line()):
            self.report(f"expected `{mark}` after `{self.peek(-1).text[:40]}`", f"add `{mark}`", self.after_previous())
        else:
            self.expect(mark)

    def skip_member(self, start: int, mark: str) -> None:
        depth = sum((token.kind == "{") - (token.kind == "}") for token in self.tokens[start : self.position])
        while not (self.token.kind == "end" or (self.starts_line() and self.at_declaration())):
            if self.token.kind == "}" and depth <= 0:
                return
            token = self.advance()
            depth += (token.kind == "{") - (token.kind == "}")
            if (token.kind == mark and self.peek().kind != "]") or (
                token.kind == "invalid" and token.text[0] == '"' and self.starts_line()
            ):
                return
        self._last_error = self.position


class _Parser(_Cursor):
    def file(self, path: str) -> syntax.File:
        declarations = []
        damaged = False
        while self.token.kind != "end":
            if self.accept(";"):
                continue
            node = None
            self.begin("declaration")
            try:
                keyword = self.expect_word(syntax.KEYWORDS, "a declaration")
                if keyword.text in ("import", "json_suffix"):
                    node = syntax.Declaration(keyword, self.expect("string", "a string in double quotes"))
                else:
                    node = syntax.Declaration(keyword, self.expect("name", f"the name of the {keyword.text}"))
                declarations.append(node)
                self.declaration(node)
                node.last = self.peek(-1)
            except _Abandon:
                if node:
                    node.damaged = True
                else:
                    damaged = True
                while not self.at_declaration():
                    self.advance()
        swallowed = any(token.kind == "invalid" and token.text.startswith("/*") for token in self.tokens[-2:])
        return syntax.File(path, declarations, damaged or swallowed)

    def declaration(self, node: syntax.Declaration) -> None:
        keyword = node.keyword.text
        if keyword == "phase":
            if self.accept("fixed"):
                node.rate = self.expect("number", "the ticks in a second", "write, say, `fixed 60`")
            if self.accept("while"):
                node.condition = self.condition()
            self.body(node, ",", self.slot)
        elif keyword == "enum":
            self.body(node, ",", self.enumerator)
        elif keyword in syntax.RECORDS:
            self.record_header(node)
            self.body(node, ";", self.field)
        elif keyword in KEYWORDS_WITHIN:
            self.step_header(node)
            self.body(node, ";", self.clause)
        else:
            self.terminator(";")

    def body(self, node: syntax.Declaration, mark: str, member: Callable[[syntax.Declaration], None]) -> None:
        self.expect("{")
        while not self.accept("}"):
            if self.at_declaration() and (self.starts_line() or self.token.kind == "end"):
                message = f"the `{{` of `{node.name.text}` is never closed"
                self.report(message, "add `}`", self.after_previous())
                node.damaged = True
                return
            if self.accept(";"):
                continue
            start, fields, clauses = self.begin(member.__name__), len(node.fields), len(node.clauses)
            try:
                member(node)
                if not self.accept(";"):
                    self.terminator(mark)
            except _Abandon:
                node.damaged = True
                if self.known_mistake():  # what was read so far is not what was meant, so it is not checked
                    del node.fields[fields:], node.clauses[clauses:]
                self.skip_member(start, mark)

    def slot(self, node: syntax.Declaration) -> None:
        hint = "a slot is written `Update = 10`"
        name = self.expect("name", "the name of a slot", hint)
        self.expect("=", hint=hint)
        order = self.expect("number", "the slot's number", hint)
        flush = self.peek().kind != "=" and self.accept("flush")
        node.slots.append(syntax.Slot(name, order, bool(flush)))

    def enumerator(self, node: syntax.Declaration) -> None:
        node.enumerators.append(self.expect("name", "the name of a value"))
        if self.token.kind == "=":
            self.fail("`,`", "an enum's values are numbered from 0, in order: remove the number")

    def record_header(self, node: syntax.Declaration) -> None:
        node.attributes += self.attributes()
        if self.accept(":"):
            while self.token.kind == "name":
                is_list = self.token.text == "Requires"
                node.traits.append(self.requirements(node) if is_list else self.annotation("a trait"))
                if not self.accept(","):
                    break
        node.attributes += self.attributes()

    def requirements(self, node: syntax.Declaration) -> syntax.Annotation:
        trait = syntax.Annotation(self.advance(), None)
        self.expect("(")
        node.required.append(self.expect("name", "a component"))
        while self.accept(",") and self.token.kind == "name":
            node.required.append(self.advance())
        self.expect(")")
        return trait

    def annotation(self, what: str) -> syntax.Annotation:
        name = self.expect("name", what)
        argument = None
        if self.accept("("):
            if self.token.kind not in ("name", "number", "string"):
                self.fail("an argument", "give one, or remove the brackets")
            argument = self.advance()
            self.expect(")")
        return syntax.Annotation(name, argument)

    def attributes(self) -> list[syntax.Annotation]:
        found = []
        while self.accept("@"):
            found.append(self.annotation("the name of an attribute"))
        return found

    def field(self, node: syntax.Declaration) -> None:
        hint = "a field is written `name: type;`"
        doc = self.token.doc
        marks = []
        while self.token.text in syntax.MARKS and self.peek().kind == "name":
            marks.append(self.advance())
        if self.token.kind == self.peek().kind == "name" and self.peek(2).kind == ":":
            self.expect_word(syntax.MARKS, "a mark")
        name = self.expect("name", "the name of a field", hint)
        self.expect(":", hint=hint)
        type_ = self.type()
        attributes = self.attributes()
        default = self.value(0) if self.accept("=") else None
        attributes += self.attributes()
        node.fields.append(syntax.Field(name, doc, marks, type_, default, attributes, self.peek(-1)))

    def type(self) -> syntax.Type:
        name = self.expect("name", "a type")
        argument = None
        if self.accept("<"):
            argument = self.expect("name", "the name of a document")
            self.expect(">")
        suffixes: list[syntax.Suffix] = []
        while self.token.kind in ("?", "["):
            self.limit_nesting(len(suffixes))
            mark = self.advance()
            length, bounded = None, False
            if mark.kind == "[":
                if bounded := bool(self.accept("..")):
                    length = self.expect("number", "the list's bound", "write the most that it holds, as in `T[..8]`")
                elif self.token.kind == "number":
                    length = self.advance()
                self.expect("]", hint="an array is written `T[4]`, a list of up to four `T[..4]`, and any list `T[]`")
            suffixes.append(syntax.Suffix(mark, length, bounded))
        return syntax.Type(name, argument, suffixes, name.through(self.peek(-1)))

    def limit_nesting(self, depth: int) -> None:
        if depth >= MAX_NESTING:
            self.report("this is nested too deeply", f"use at most {MAX_NESTING} levels")
            raise _Abandon

    def value(self, depth: int) -> syntax.Value:
        if self.token.kind in ("name", "number", "string"):
            return syntax.Value(self.advance())
        if self.token.kind not in ("[", "{"):
            self.fail("a value", "write a number, a string, a name, `[…]` or `{…}`")
        self.limit_nesting(depth)
        opening = self.advance()
        closing = "]" if opening.kind == "[" else "}"
        items, keys = [], []
        while self.token.kind != closing:
            if closing == "}":
                hint = "a struct's value is written `{ name: value }`"
                keys.append(self.expect("name", "the name of a field", hint))
                self.expect(":", hint=hint)
            items.append(self.value(depth + 1))
            if not self.accept(","):
                break
        self.expect(closing, f"`,` or `{closing}`")
        return syntax.Value(opening, tuple(items), tuple(keys))

    def step_header(self, node: syntax.Declaration) -> None:
        if node.keyword.text == "system":
            if self.accept("per"):
                node.form = self.expect_word(("block", "table", "entity"))
            else:
                node.form = self.accept("once")
            if self.accept("on"):
                trigger = self.expect_word(syntax.TRIGGERS)
                node.subject = self.expect("name", f"a name after `on {trigger.text}`")
                node.trigger = trigger
        if node.keyword.text != "query" and self.accept("in"):
            hint = "write `in Phase.Slot`"
            phase = self.expect("name", "a phase", hint)
            self.expect(".", "`.` and a slot", hint)
            node.place = syntax.Path(phase, self.expect("name", "a slot", hint))

    def clause(self, node: syntax.Declaration) -> None:
        keyword = self.expect_word(KEYWORDS_WITHIN[node.keyword.text], f"a clause of {article(node.keyword.text)}")
        definition = CLAUSES[keyword.text]
        if definition.shape is Shape.BARE:
            clause = syntax.Clause(keyword, [])
        elif definition.shape is Shape.NUMBER:
            number = self.expect("number", "a number")
            units = definition.units
            on_same_line = self.token.kind == "name" and not self.starts_line()
            has_unit = definition.needs_unit or self.token.text in units or (units and on_same_line)
            clause = syntax.Clause(
                keyword, [], number, self.expect_word(units, one_of(units[:2])) if has_unit else None
            )
        elif definition.shape is Shape.COUNT_IN:
            hint = "write `search 16 in Space`, with the most items to find and an index"
            number = self.expect("number", "a number", hint)
            if not self.accept("in"):
                self.fail("`in`", hint)
            clause = syntax.Clause(keyword, self.items(), number)
        elif definition.shape is Shape.CONDITION:
            clause = syntax.Clause(keyword, [], condition=self.condition())
        elif keyword.text == "when" and self.peek().kind == "(":
            self.expect_word(("changed",))
            self.advance()
            clause = syntax.Clause(keyword, self.items(), changed=True)
            self.expect(")")
        else:
            clause = syntax.Clause(keyword, self.items())
        node.clauses.append(clause)

    def condition(self) -> syntax.Condition:
        path = self.path()
        if self.token.kind in ("=", "<", ">"):
            self.fail("`==` or `!=`", "a condition is written `while Game.mode == Playing`")
        operator = self.accept("==") or self.accept("!=")
        if not operator:
            return syntax.Condition(path)
        if self.token.kind not in ("name", "number"):
            self.fail("a value", "write a whole number, `true`, `false` or a value of the enum")
        value = self.advance()
        if self.token.kind == "." and self.peek().kind == "name":
            self.fail(
                "the end of the condition",
                f"compare with a constant; an enum's value stands alone: `{self.peek().text}`",
            )
        return syntax.Condition(path, operator, value)

    def items(self) -> list[syntax.Item]:
        """`via` and `by` cover the items before them, back to the last that had either."""
        items = []
        covered = 0
        while True:
            items.append(self.item())
            via = combine = None
            for _ in range(2):
                if not via and self.accept("via"):
                    via = self.path()
                if not combine and self.accept("by"):
                    combine = self.expect_word(("min", "max", "sum"))
            if via or combine:
                items[covered:] = [item._replace(via=via, combine=combine) for item in items[covered:]]
                covered = len(items)
            if not self.accept(",") or self.token.kind in (";", ")", "}"):
                return items

    def item(self) -> syntax.Item:
        if self.peek().kind != "(":
            return syntax.Item(self.path(), optional=self.accept("?"))
        function = self.expect_word(("rank", "count"))
        self.advance()
        query = self.expect("name", "the name of a query")
        self.expect(")")
        return syntax.Item(syntax.Path(query), function)

    def path(self) -> syntax.Path:
        name = self.expect("name", "a name")
        return syntax.Path(name, self.expect("name", "the name of a field") if self.accept(".") else None)
