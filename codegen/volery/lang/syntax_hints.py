"""Hints for syntax errors that come from writing as in another language, where "add `;` here" would mislead."""

from __future__ import annotations

import re

from .clauses import BARE_COMMANDS
from .lexer import Token

_MAX_TOKENS = 40

_NUMBER = r"[-+]?[\d.]\S*"

# A pattern sees a construct's tokens with spaces between them, and `!` before the one that is wrong.
_HINTS = {
    "declaration": {
        r"^! tag (\w+)": r"a tag is a component with no field: `component \1 {}`",
        r"^! (const|define|let|var)\b": "there are no constants: write the value where it is needed",
        r"^! (include|use|using)\b": 'write `import "file.ecs";`',
        r"^! (prefab|entity)\b": "entities are data: declare `document Prefab { components: components; }` for JSON",
        r"^import ! (\w+)": r'write `import "\1.ecs";`',
        r"^(component|event|struct) (\w+) ! ;": r"with no field, it is written `\1 \2 {}`",
        r"^resource (\w+) ! \{": r"its struct is defined in C: write `resource \1;`, or use `Target(Scene)`",
        r"^enum \w+ ! :": "an enum has no underlying type: remove this",
        r"^phase \w+( fixed \S+)? ! ;": "a phase needs a slot, as in `{ Update = 0 }`",
        r"^phase \w+ fixed (\S+) ! \w": r"the rate takes no unit: write `fixed \1`",
        rf"^phase \w+ ! ({_NUMBER})": r"write `fixed \1`",
        r"^system \w+ ! \(": "a system takes no parameters: declare its accesses, as in `{ read A; write B; }`",
        r"^system .* ! (after|before|every|sliced|when|with|without)\b": r"`\1` is a clause: move it inside the `{}`",
        r"^system (\w+) in .* ! (once|per \w+)": r"this comes before `in`: `system \1 \2 in …`",
    },
    "field": {
        r"^(?:\w+ )?(\w+) ! (\w+)( [;=}]|$)": r"the name comes first: `\2: \1;`",
        r"^\w+ ! ,": "declare each field by itself, as in `x: f32; y: f32;`",
        r"^(\w+) ! \[ (\S+) \]": r"the length follows the type, as in `\1: f32[\2];`",
        r": ! \[": "an array is written `T[4]`, and a list `T[]`",
        r": \w+ (! )?< (\w+) (! )?, (\d+)": r"a list of at most so many is written `\2[..\4]`",
        r"^(\w+) : (shared|state|transient) ! (\w+)": r"the mark comes first: `\2 \1: \3;`",
        r"^! @": "attributes follow the type, as in `x: f32 @min(0);`",
        r"@ \w+ \( \S+ ! ,": "an attribute takes one argument; a range is written `@min(0) @max(1)`",
        rf" {_NUMBER} ! [fFuUlL]+\b": "remove it: a number takes no suffix",
        rf"= (! \(|\w+ ! \(|\{{ ! {_NUMBER})": "a vector, a colour or an array is written `[0, 1, 0]`",
        r"= \w+ ! (?:\.|: :) (\w+)": r"an enum's value is written alone: `\1`",
        r"^[^=\[]*( = \S+)? ! ,": "a field ends with `;`, not `,`",
    },
    "clause": {
        r"^! (despawn|delete|kill)\b": "did you mean `destroy`?",
        r"^! (create|instantiate)\b": "did you mean `spawn`?",
        r"^! (emit|publish|trigger)\b": "did you mean `send`?",
        r"^! (on|listen|subscribe)\b": "did you mean `receive`?",
        r"^! (exclude|not)\b": "did you mean `without`?",
        r"^! (optional|maybe) (\w+)": r"write `read \2?;`",
        r"^! ((in|out) - >|\w+ \. |if \(|for \()": "only accesses are declared here: the body goes in a C file",
        r"^\w+ ! :": "remove it: a clause is written `read A, B;`",
        r"(\w+) \. (\w+) ! \.": r"a field is accessed whole: write `\1.\2`",
        r"(\w+) \. ! \{ (\w+)": r"name each field in full: `\1.\2, …`",
        rf"^({'|'.join(BARE_COMMANDS)}) ! \w": r"write `\1;` alone: the body gives the details",
        r"^when .* ! [<>=]": "`when` takes a timer or `changed(…)`; test a Scene field by `while`, others in the body",
        rf"^radius ! {_NUMBER}": "name the f32 field that holds each item's radius, as in `radius Body.size;`",
    },
}


def hint_for(construct: str, tokens: list[Token], start: int, wrong: int) -> str | None:
    """The hint for a construct that starts at one token and goes wrong at another, if the mistake is a known one."""
    if wrong - start > _MAX_TOKENS:
        return None
    rest = [token for token in tokens[wrong : wrong + 6] if token.line == tokens[wrong].line]

    def spelled(part: list[Token]) -> list[str]:
        return ['""' if token.kind == "string" else token.text[:64] for token in part]

    text = " ".join([*spelled(tokens[start:wrong]), "!", *spelled(rest)]).rstrip()
    for pattern, hint in _HINTS.get(construct, {}).items():
        if found := re.search(pattern, text):
            return found.expand(hint)
    return None
