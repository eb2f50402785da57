"""The table of clauses agrees with itself, and the parser, the formatter and the checker know every row."""

import pytest
from front_support import HEADER, codes

from volery.check.scope import KINDS
from volery.lang.clauses import CLAUSES, KEYWORDS_WITHIN, MODIFIERS, Shape
from volery.lang.diagnostics import Diagnostics
from volery.tools.formatter import format_source


def test_the_table_names_only_what_exists():
    rules = CLAUSES | MODIFIERS
    for rule in rules.values():
        assert set(rule.within) <= KEYWORDS_WITHIN.keys(), rule.name
        assert set(rule.names) <= KINDS.keys(), rule.name
        assert set(rule.takes) <= {"field", "?", "via", "by", "function"}, rule.name
        assert all(rule.name not in rules[other].excludes for other in rule.excludes), rule.name


@pytest.mark.parametrize(("kind", "keyword"), [(kind, each) for kind, all_ in KEYWORDS_WITHIN.items() for each in all_])
def test_a_clause_of_its_shape_is_formatted_and_checked(kind, keyword):
    clause = CLAUSES[keyword]
    rest = {Shape.BARE: [], Shape.ITEMS: ["A"], Shape.NUMBER: ["2", *clause.units[:1]], Shape.COUNT_IN: ["2 in A"]}
    rest[Shape.CONDITION] = ["A.x != 2"]
    text = " ".join([keyword, *rest[clause.shape]])
    assert format_source(f"{kind} X{{{text}}}", "main.ecs", Diagnostics()) == f"{kind} X {{ {text}; }}\n"
    form = "once" if "entity" not in clause.forms else ""
    place = "" if kind == "query" else "in Logic.Update"
    # The checker raises if it has no case for the keyword.
    assert "E003" not in codes(f"{HEADER}component A {{}} {kind} X {form} {place} {{ {text}; }}")
