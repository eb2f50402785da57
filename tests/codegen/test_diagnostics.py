"""The compiler's messages. After changing one, refresh the files in diagnostics/ and read the difference:

VOLERY_REFRESH=1 pytest tests/codegen/test_diagnostics.py
"""

import json
import os
import random
import re
from pathlib import Path

import pytest
from front_support import EVERYTHING, HEADER, ROOT, analyze_text, codes, damage, volery

from volery.check.frontend import analyze
from volery.commands.explain import explanations
from volery.lang.diagnostics import Diagnostics
from volery.tools.formatter import format_source

CASES = sorted((Path(__file__).parent / "diagnostics").glob("*.txt"))
EXAMPLES = [
    (code, verdict, example)
    for code, text in explanations().items()
    for verdict, example in re.findall(r"^(Wrong|Right):\n\n((?:    .*\n?)+)", text, re.MULTILINE)
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.stem)
def test_messages(case, tmp_path, monkeypatch):
    inputs, _, expected = case.read_text(encoding="utf-8").partition("=== expected\n")
    _, *parts = re.split(r"^=== (.*)\n", inputs, flags=re.MULTILINE)
    monkeypatch.chdir(tmp_path)
    for name, text in zip(parts[::2], parts[1::2], strict=True):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")
    diagnostics = Diagnostics()
    analyze("main.ecs", diagnostics)
    if os.environ.get("VOLERY_REFRESH"):
        case.write_text(f"{inputs}=== expected\n{diagnostics.render()}", encoding="utf-8")
    else:
        assert diagnostics.render() == expected


@pytest.mark.parametrize(("code", "verdict", "example"), EXAMPLES, ids=[f"{each[0]}-{each[1]}" for each in EXAMPLES])
def test_examples_of_explain_are_true(code, verdict, example):
    assert codes(HEADER + example) == ([code] if verdict == "Wrong" else [])


def test_every_code_in_the_compiler_is_explained():
    sources = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "codegen/volery").rglob("*.py"))
    used = set(re.findall(r'"([EW]\d{3})"', sources))
    assert "E012" in used
    assert used <= set(explanations())


def test_explain():
    assert volery("explain", "e012").stdout.startswith("E012: an unknown name\n")
    assert "W003: " in volery("explain").stdout
    unknown = volery("explain", "E999")
    assert (unknown.returncode, unknown.stdout) == (1, "")
    assert "E999" in unknown.stderr


def test_check_reports_by_status_text_and_json(tmp_path):
    (tmp_path / "good.ecs").write_text(HEADER)
    (tmp_path / "odd.ecs").write_text(HEADER + "component Jump : OneShot {}\n")
    (tmp_path / "bad.ecs").write_text(HEADER + "struct S { x: vec33; }\n")
    good, odd, bad = (volery("check", f"{name}.ecs", cwd=tmp_path) for name in ("good", "odd", "bad"))
    assert (good.returncode, good.stdout, good.stderr) == (0, "", "")
    assert (odd.returncode, odd.stderr[:27]) == (0, "odd.ecs:2:11: warning[W003]")
    assert (bad.returncode, bad.stderr[:25]) == (1, "bad.ecs:2:15: error[E012]")
    result = volery("check", "--json", "bad.ecs", cwd=tmp_path)
    assert (result.returncode, result.stderr) == (1, "")
    assert json.loads(result.stdout) == [
        {
            "severity": "error",
            "code": "E012",
            "file": "bad.ecs",
            "line": 2,
            "column": 15,
            "length": 5,
            "message": "no type named `vec33`",
            "hint": "did you mean `vec3`?",
        }
    ]


@pytest.mark.parametrize("arguments", [[], ["bogus"], ["check"], ["check", "a", "b"], ["--", "check"]])
def test_bad_usage_is_status_2(arguments):
    result = volery(*arguments)
    assert result.returncode == 2
    assert "usage: volery" in result.stderr


@pytest.mark.parametrize(
    ("contents", "start"),
    [
        (None, "main.ecs:1:1: error[E001]: cannot read"),
        (b"", "main.ecs:1:1: error[E005]"),
        (b"schema a;\r\n// caf\xe9\n", "main.ecs:2:7: error[E001]: byte 0xe9"),
        ("schema a;".encode("utf-16"), "main.ecs:1:1: error[E001]"),
        (b'schema a; import ".";', "main.ecs:1:18: error[E001]: cannot read"),
        (b'schema a; import "main.ecs";', "main.ecs:1:18: error[E004]"),
        (b"schema a;\x1b[31m", "main.ecs:1:10: error[E002]: unexpected character U+001B"),
        (b" " * (16 << 20) + b"x", "main.ecs:1:1: error[E001]: `main.ecs` is larger"),
    ],
    ids=range(8),
)
def test_unusable_files(contents, start, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if contents is not None:
        Path("main.ecs").write_bytes(contents)
    diagnostics = Diagnostics()
    assert analyze("main.ecs", diagnostics) is None
    assert diagnostics.render().startswith(start)
    assert "\x1b" not in diagnostics.render()


@pytest.mark.parametrize(
    "text",
    [
        "struct S { x: f32 = " + "[" * 5000 + "; }",
        "struct S { x: f32" + "[1]" * 5000 + "; }",
        "struct S { x: u64 = " + "9" * 5000 + "; }",
        "struct S { x: f64 = " + "9" * 399 + "; }",
        "struct S { x: u8[65536][65536][65536][]; }",
        "system S in Logic.Update { every 1e999 seconds; }",
        "".join(f"struct S{i} {{ a: S{i + 1}; b: S{i + 1}; }}" for i in range(3000)) + "struct S3000 {}",
        "".join(f"struct S{i} {{ a: S{i + 1}; }}" for i in range(3000)) + "struct S3000 {}",
    ],
    ids=range(8),
)
def test_extremes_get_one_short_error(text):
    schema, diagnostics = analyze_text(HEADER + text)
    assert schema is None
    assert len(diagnostics.items) == 1
    assert len(diagnostics.render()) < 1500


@pytest.mark.parametrize("seed", range(int(os.environ.get("VOLERY_DAMAGE_SEEDS", "4"))))
def test_damage_gives_located_errors_and_never_a_traceback(seed):
    generator = random.Random(seed)
    words = re.findall(r"\w+\s*|\W\s*", EVERYTHING)
    refused = 0
    for _ in range(100):
        text = damage(generator, words)
        schema, diagnostics = analyze_text(text)
        assert (schema is None) == ("error[" in diagnostics.render())
        refused += schema is None
        lines = text.split("\n")
        for item in diagnostics.items:
            assert item.hint
            assert 1 <= item.span.column <= len(lines[item.span.line - 1]) + 1
        if (formatted := format_source(text, "main.ecs", Diagnostics())) is not None:
            assert format_source(formatted, "main.ecs", Diagnostics()) == formatted
            assert sorted(codes(formatted)) == sorted(item.code for item in diagnostics.items)
    assert refused > 50
