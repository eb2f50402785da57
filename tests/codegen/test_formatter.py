"""`volery fmt`."""

import random
import re

import pytest
from front_support import EVERYTHING, volery

from volery.lang.diagnostics import Diagnostics
from volery.tools.formatter import format_source

MESSY = """

schema   game ;import"a.ecs";;
enum E{A,B,};
enum Long
{

A,B // last

}
component  C:Core,Storage( Table ){shared x:f32=1@min( 0 );y : asset < D > ? [ 2 ]=[null,null]}
component Empty {

}
struct S { // why
      /// Doc.
  a:P={x:1,y:[1,2]};// one


  longer : f32[2] = [
  1,
        2
        ] /* two */ // three
  // left over
}
system M per  table in L . U{read A . x ?,
B;when changed ( A,count( Q ) )
;}
// end"""

TIDY = """\
schema game;
import "a.ecs";
enum E { A, B }
enum Long {
  A,
  B,  // last
}
component C : Core, Storage(Table) { shared x: f32 = 1 @min(0); y: asset<D>?[2] = [null, null]; }
component Empty {}
struct S {  // why
  /// Doc.
  a: P = { x: 1, y: [1, 2] };  // one

  longer: f32[2] = [
    1,
    2
  ]; /* two */  // three
  // left over
}
system M per table in L.U {
  read A.x?,
    B;
  when changed(A, count(Q));
}
// end
"""


def formatted(text):
    return format_source(text, "main.ecs", Diagnostics())


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (MESSY, TIDY),
        (TIDY, TIDY),
        (EVERYTHING, EVERYTHING),
        ("", ""),
        ("\ufeffschema a;\r\nresource  B;", "\ufeffschema a;\r\nresource B;\r\n"),
        ("schema a; // x\nresource Long; // y\n", "schema a;       // x\nresource Long;  // y\n"),
        (f"enum E {{ {'A' * 60}, {'B' * 60} }}", f"enum E {{\n  {'A' * 60},\n  {'B' * 60},\n}}\n"),
    ],
    ids=range(7),
)
def test_layout(before, after):
    assert formatted(before) == after


@pytest.mark.parametrize("seed", range(4))
def test_any_layout_keeps_its_words_and_comments_and_settles_at_once(seed):
    generator = random.Random(seed)
    pattern = r'//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\])*"|-?\d[\w.]*|\w+|\.\.|\S'
    words = [word for word in re.findall(pattern, EVERYTHING, re.DOTALL) if not word.startswith("/")]
    gaps = ["\n", "\n\n\n", "\t", " // c#\n", "\n/// d#\n", "/* e# */", "\n/* f#\n g */ "]
    for _ in range(20):
        rate = generator.choice([0.02, 0.1, 0.6])
        text = "".join(
            word + (generator.choice(gaps).replace("#", str(number)) if generator.random() < rate else " ")
            for number, word in enumerate(words)
        )
        once = formatted(text)
        assert formatted(once) == once
        kept, given = ([w for w in re.findall(pattern, each, re.DOTALL) if w not in ",;"] for each in (once, text))
        assert kept == given


def test_command(tmp_path):
    messy, broken, link = tmp_path / "sub/messy.ecs", tmp_path / "broken.ecs", tmp_path / "link"
    messy.parent.mkdir()
    messy.write_text(MESSY)
    messy.chmod(0o640)
    link.symlink_to(messy)
    broken.write_text("struct  S { x f32; }")

    result = volery("fmt", "--check", "sub", cwd=tmp_path)
    assert (result.returncode, messy.read_text()) == (1, MESSY)
    assert result.stderr.startswith("sub/messy.ecs:1:1: error: not formatted")

    result = volery("fmt", "broken.ecs", "link", cwd=tmp_path)
    assert (result.returncode, broken.read_text(), messy.read_text()) == (1, "struct  S { x f32; }", TIDY)
    assert result.stderr.startswith("broken.ecs:1:15: error[E003]")
    assert (link.is_symlink(), messy.stat().st_mode & 0o777, list(messy.parent.iterdir())) == (True, 0o640, [messy])

    before = messy.stat()
    assert volery("fmt", cwd=messy.parent).returncode == volery("fmt", "--check", messy).returncode == 0
    assert (messy.stat().st_ino, messy.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)
    assert volery("fmt", tmp_path / "absent.ecs").returncode == 1


def test_as_a_filter():
    assert volery("fmt", "-", input=MESSY).stdout == volery("fmt", "-", input=TIDY).stdout == TIDY
    assert [volery("fmt", "--check", "-", input=text).returncode for text in (MESSY, TIDY)] == [1, 0]
    broken = volery("fmt", "-", input="struct S { x f32; }")
    assert (broken.returncode, broken.stdout) == (1, "")
    assert broken.stderr.startswith("<stdin>:1:14: error[E003]")
