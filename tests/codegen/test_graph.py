"""`volery graph`."""

import json
import re
import shutil
import subprocess

import pytest
from front_support import HEADER, volery

# `graph`, `end` and `node` are words of Mermaid or DOT.
SCHEMA = f"""{HEADER}
component Body {{ position: vec3; velocity: vec3; }}
component end {{ target: entity; gap: f32; }}
event node {{}}
system Fall in Logic.Early {{ write Body.velocity; }}
system graph in Logic.Early {{ read Body.velocity; write Body.position; after Fall; }}
system Chase in Logic.Update {{ lookup Body.position via end.target; write end.gap; send node; }}
system Greet on add end {{ write end.gap; }}
"""


@pytest.fixture
def draw(tmp_path):
    (tmp_path / "main.ecs").write_text(SCHEMA)
    return lambda *options: volery("graph", "main.ecs", *options, cwd=tmp_path)


def mermaid_arrows(text):
    labels = dict(re.findall(r'^ +(\w+)[\[({]+"(.*)"[\])}]+$', text, re.M))
    arrows = re.findall(r'^  (\w+) -->(?:\|"(.*)"\|)? (\w+)$', text, re.M)
    return {tuple(each.replace("<br>", " ") for each in (labels[a], label, labels[b])) for a, label, b in arrows}


def test_the_schedule_shows_what_is_fused_and_why_a_stage_ends(draw):
    text = draw().stdout
    first, second = "Logic: 2 steps, fused Fall (Early) graph (Early)", "Logic: runs over tables Chase (Update)"
    assert mermaid_arrows(text) == {
        (first, "Chase looks up Body.position, which graph writes", second),
        (second, "the phase Logic ends", "flush: the phase Logic ends"),
    }
    assert '"60 a second"' in text
    assert "Greet: on add end" in text


def test_the_flow_shows_who_reads_and_writes(draw):
    at_body = {
        ("Fall", "write velocity", "Body"),
        ("Body", "read velocity", "graph"),
        ("graph", "write position", "Body"),
        ("Body", "lookup position via end.target", "Chase"),
    }
    assert mermaid_arrows(draw("--only", "Body").stdout) == at_body
    assert mermaid_arrows(draw("--flow").stdout) - at_body == {
        ("end", "read target", "Chase"),
        ("Chase", "write gap", "end"),
        ("Chase", "send", "node"),
        ("Greet", "write gap", "end"),
    }
    misspelt = draw("--only", "Bodi")
    assert (misspelt.returncode, misspelt.stdout) == (1, "")
    assert "did you mean `Body`" in misspelt.stderr


@pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")
@pytest.mark.parametrize("options", [[], ["--flow"]])
def test_graphviz_reads_the_same_graph(draw, options):
    text = draw("--format", "dot", *options).stdout
    graph = json.loads(subprocess.run(["dot", "-Tjson0"], input=text, capture_output=True, text=True).stdout)

    def label(item):
        return " ".join(item.get("label", "").replace("\\l", " ").split())

    nodes = graph["objects"]
    arrows = {(label(nodes[edge["tail"]]), label(edge), label(nodes[edge["head"]])) for edge in graph["edges"]}
    assert arrows == mermaid_arrows(draw(*options).stdout)
