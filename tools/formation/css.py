"""CSS variables in an SVG, which librsvg 2.54 does not know."""

import re
from collections import defaultdict

from .errors import quote, warn

_USE = re.compile(r"var\(\s*(--[\w-]+)\s*(?:,\s*((?:[^()]|\([^()]*\))*))?\)")
_DEFINITION = re.compile(r"""(?<![\w-])(--[\w-]+)\s*:\s*((?:[^;}"'<!]|'[^'<>=]*')+)""")
_COMMENT = re.compile(r"<!--.*?-->|/\*.*?\*/", re.DOTALL)
_AT_RULE = re.compile(r"@(?:media|supports|container|keyframes)[^{}]*\{(?:[^{}]|\{[^{}]*\})*\}")
_ROOT_STYLE = re.compile(r"(?:(?<![\w.#-])(?:svg|:root)|\*)\s*\{[^}]*|<svg\b[^>]*")
_DEEPEST_NESTING = 5


def with_variables(text: str) -> str:
    """Fill in each variable that has one value. Which of several applies where, only a browser can tell."""
    if not _USE.search(text):
        return text
    values: defaultdict[str, set[str]] = defaultdict(set)
    for name, value in _DEFINITION.findall(code := _COMMENT.sub("", text)):
        values[name].add(value.strip())
    plain = _AT_RULE.sub("", code)
    always = dict(_DEFINITION.findall(plain))
    everywhere = dict(_DEFINITION.findall(";".join(_ROOT_STYLE.findall(plain))))

    def value_of(use: re.Match[str]) -> str:
        name, fallback = use[1], (use[2] or "").strip()
        may_be_unset = name not in (everywhere if fallback else always)
        possible = values[name] | ({fallback} if may_be_unset else set())
        return (possible.pop() if len(possible) == 1 else "") or use[0]

    for _ in range(_DEEPEST_NESTING):
        text = _USE.sub(value_of, text)
    for name in dict.fromkeys(use[1] for use in _USE.finditer(_COMMENT.sub("", text))):
        count = "more than one" if values[name] else "no"
        remedy = "write the value in its place"
        warn(f"the CSS variable {quote(name)} has {count} value, so what uses it may be black or missing; {remedy}")
    return text
