"""The language server and the grammars."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from front_support import ENVIRONMENT, EVERYTHING, ROOT, VOLERY
from time_limit import TIME_LIMIT

from volery.check.traits import EVENT_TRAITS, TRAITS
from volery.lang import syntax
from volery.lang.clauses import KEYWORDS_WITHIN
from volery.model.types import TYPE_WORDS
from volery.tools.lsp.glossary import GLOSSARY

CLAUSE_KEYWORDS = {keyword for keywords in KEYWORDS_WITHIN.values() for keyword in keywords}
WORDS = sorted({*syntax.KEYWORDS, *syntax.MARKS, *CLAUSE_KEYWORDS, *TRAITS, *EVENT_TRAITS})
GAME = """schema game;
import "parts/rules.ecs";
phase Logic fixed 60 { Update = 10 }
/// Where it is.
component Body { position: vec3; shared mass: f32 = 1; }
"""


class Client:
    def __init__(self, folder):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        self.process = subprocess.Popen([*VOLERY, "lsp"], env=ENVIRONMENT, **pipes)
        self.diagnostics = {}
        self.request("initialize", rootUri=folder.as_uri())

    def write(self, body):
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def read(self):
        length = int(self.process.stdout.readline().split()[1])
        self.process.stdout.readline()
        message = json.loads(self.process.stdout.read(length))
        if message.get("method") == "textDocument/publishDiagnostics":
            self.diagnostics[message["params"]["uri"]] = [each["code"] for each in message["params"]["diagnostics"]]
        return message

    def notify(self, method, **params):
        self.write(json.dumps({"method": method, "params": params}).encode())

    def request(self, method, **params):
        self.write(json.dumps({"id": 1, "method": method, "params": params}).encode())
        while "id" not in (message := self.read()):
            pass
        return message

    def codes_after(self, method, path, text, watched):
        self.diagnostics.clear()
        self.notify(method, textDocument={"uri": path.as_uri(), "text": text}, contentChanges=[{"text": text}])
        while watched.as_uri() not in self.diagnostics:
            self.read()
        return self.diagnostics[watched.as_uri()]

    def at_bar(self, method, path, text, **params):
        """Asks about the place in the text that `|` marks."""
        lines = text[: text.index("|")].split("\n")
        document = {"uri": path.as_uri()}
        self.notify("textDocument/didOpen", textDocument={**document, "text": text.replace("|", "")})
        position = {"line": len(lines) - 1, "character": len(lines[-1])}
        return self.request(f"textDocument/{method}", textDocument=document, position=position, **params)["result"]


def start(folder):
    client = Client(folder)
    with client.process:
        yield client
        client.request("shutdown")
        client.notify("exit")
        assert client.process.communicate(timeout=TIME_LIMIT)[1] == b""
        assert client.process.returncode == 0


@pytest.fixture
def client(tmp_path):
    yield from start(tmp_path)


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    folder = tmp_path_factory.mktemp("workspace")
    for client in start(folder):
        yield lambda method, text, client=client, **params: client.at_bar(method, folder / "main.ecs", text, **params)


@pytest.mark.parametrize(
    ("typed", "offered", "withheld"),
    [
        ("comp|", "component system", "read"),
        ("component New : Core, |", "DataDriven Storage", "Body"),
        ("component New : Storage(|", "Sparse Bitset", "Scene"),
        ("component New { | }", "shared state", "f32"),
        ("component New { a: f32; b: | }", "vec3 Engine Side", "Body"),
        ("component New { a: asset<|", "Route", "Engine"),
        ("component New { a: Side = |", "Red Blue", "true"),
        ("component New { a: Engine = { thrust: 1, |", "side axis", "Red"),
        ("component New { a: Engine = { side: |", "Red", "axis"),
        ("component New { a: f32 @|", "min required", "f32"),
        ("system New |", "in per once on", "read"),
        ("system New in |", "Logic Input", "Update"),
        ("system New in Logic.|", "Update Late", "Read"),
        ("system New on init |", "Aim", "Body"),
        ("system New in Logic.Late { read Body; | }", "write after", "key"),
        ("index New in Logic.Late { | }", "key cell", "write"),
        ("system New in Logic.Late { read Body, Sh| }", "Ship Audio Space rank", "Hit"),
        ("system New in Logic.Late { write Ship.| }", "due target", "position"),
        ("system New in Logic.Late { read rank(| }", "Ships", "Ship"),
        ("system New in Logic.Late { lookup Body via | }", "Ship parent", "Audio"),
        ("system New in Logic.Late { send | }", "Hit", "Body"),
        ("system New in Logic.Late { after | }", "Move", "Body"),
        ("// comp|", "", "component"),
        ("/* comp|", "", "component"),
        ("component X : Requires(Shield, |", "Docked", "Core"),
    ],
)
def test_completion(ask, typed, offered, withheld):
    labels = {item["label"] for item in ask("completion", EVERYTHING + typed)}
    assert labels >= set(offered.split())
    assert withheld not in labels


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("phase Paused fixed 60 ", ["while"]),
        ("phase Paused while Match.", ["side", "over"]),
        ("phase Paused fixed 60 while Match.over == ", ["true", "false"]),
        ("system Idle in Logic.Late { while Match.side != ", ["Red", "Blue"]),
        ("event Cue : ", ["Outgoing"]),
    ],
)
def test_completion_of_conditions_and_event_traits(ask, typed, offered):
    match = "component Match : Target(Scene) { side: Side; over: bool; }\n"
    assert [item["label"] for item in ask("completion", EVERYTHING + match + typed + "|")] == offered


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("shared engine: En|gine", "struct Engine {\n  side: Side = Blue;"),
        ("shared engine: En|gine", "```\n\nHow a ship is driven."),
        ("group Ship.te|am", '```ecs\nteam: u8 = 0xff @json("side") @was("group")\n```'),
        ("Move in Logic.La|te", "60 ticks a second: `Drain`, `Move`, `Retune`."),
        ("Jump : One|Shot", "Removed once"),
    ],
)
def test_hover(ask, marked, expected):
    assert expected in ask("hover", EVERYTHING.replace(marked.replace("|", ""), marked))["contents"]["value"]


def test_references(ask):
    found = ask("references", EVERYTHING.replace("event Hit", "event H|it"), context={"includeDeclaration": False})
    lines = EVERYTHING.split("\n")
    assert [lines[each["range"]["start"]["line"]].split()[:2] for each in found] == [
        ["send", "Hit;"],
        ["system", "Absorb"],
    ]


def test_an_unsaved_edit_reaches_the_other_files_of_its_schema(client, tmp_path):
    root, part = tmp_path / "far away/é.ecs", tmp_path / "a/b/c/d/part.ecs"
    for path, text in ((root, 'schema a; import "../a/b/c/d/part.ecs"; query Q { with A; }'), (part, "")):
        path.parent.mkdir(parents=True)
        path.write_text(text)
    assert client.codes_after("textDocument/didOpen", part, "component B {}", root) == ["E012"]
    assert client.codes_after("textDocument/didChange", part, "component A {}", root) == []
    assert client.at_bar("definition", root, root.read_text().replace("part", "pa|rt"))["uri"] == part.as_uri()


def test_bad_messages_are_refused_and_the_server_carries_on(client):
    client.write(b"{not json")
    assert client.read()["error"]["code"] == -32700
    assert client.request("no/such/method")["error"]["code"] == -32601
    assert client.request("textDocument/hover", textDocument=3)["error"]["code"] == -32602


def neovim(folder, *commands):
    if not shutil.which("nvim"):
        pytest.skip("Neovim is not installed")
    homes = {f"XDG_{kind}_HOME": str(folder / ".home") for kind in ("CACHE", "CONFIG", "DATA", "STATE")}
    environment = {**ENVIRONMENT, **homes, "SERVER": json.dumps([*VOLERY, "lsp"]), "TREE": str(ROOT)}
    environment["TIME_LIMIT"] = str(TIME_LIMIT)
    command = ["nvim", "--headless", "--clean", "-n", "--cmd", "let &rtp .= ',' . $TREE . '/editors/vim'"]
    command += [word for each in commands for word in ("-c", each)]
    subprocess.run(command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, check=True, timeout=TIME_LIMIT)
    return json.loads((folder / "seen.json").read_text(encoding="utf-8"))


def test_a_session_in_neovim(tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "game.ecs").write_text(GAME)
    rules = "system Move in Logic.Update{\n/* 🚀é */ write Bdy.position ;}\n"
    (tmp_path / "parts/rules.ecs").write_text(rules, encoding="utf-8")
    shutil.copy(Path(__file__).with_name("neovim_session.lua"), tmp_path)
    seen = neovim(tmp_path, "luafile neovim_session.lua")
    assert "failure" not in seen
    assert seen["filetype"] == "ecs"
    assert (seen["diagnostic"]["code"], seen["diagnostic"]["lnum"]) == ("E012", 1)
    assert "did you mean `Body`?" in seen["diagnostic"]["message"]
    assert seen["hover"].endswith("shared mass: f32 = 1; }\n```\n\nWhere it is.")
    assert seen["completion"] == ["position", "mass"]
    assert seen["definition"] == ["game.ecs", 5, "position"]
    assert seen["formatted"] == ["system Move in Logic.Update {", "  /* 🚀é */", "  write Body.position;", "}"]


# A line, and whether the word at `|` is coloured as a word of the language.
HIGHLIGHTS = [
    *((f"|{word} x", True) for word in (*WORDS, *TYPE_WORDS, "entities")),
    ("|state: f32;", False),
    ("read A.|index;", False),
    ("|reader", False),
]


def test_vim_syntax(tmp_path):
    literals = ['|"read"', "// |read", "/// |read", "/* |read */", "x = |-1.5e3", "@|min(0)"]
    lines = [line for line, _ in HIGHLIGHTS] + literals
    (tmp_path / "a.ecs").write_text("\n".join(lines).replace("|", ""))
    columns = [line.index("|") + 1 for line in lines]
    groups = f"map({columns}, {{row, column -> synIDattr(synID(row + 1, column, 1), 'name')}})"
    seen = neovim(tmp_path, "edit a.ecs", f"call writefile([json_encode({groups})], 'seen.json')", "qall!")
    assert [(line, bool(group)) for (line, _), group in zip(HIGHLIGHTS, seen, strict=False)] == HIGHLIGHTS
    assert seen[len(HIGHLIGHTS) :] == ["ecsString", "ecsComment", "ecsDoc", "ecsComment", "ecsNumber", "ecsAttribute"]


def test_textmate_patterns_know_every_word():
    rules = json.loads((ROOT / "editors/textmate/ecs.tmLanguage.json").read_text())["patterns"]
    patterns = [
        re.compile(rule["match"]) for rule in rules if "match" in rule and "variable" not in rule.get("name", "")
    ]
    for line, is_word in HIGHLIGHTS:
        assert any(pattern.match(line.replace("|", ""), line.index("|")) for pattern in patterns) == is_word, line


def test_the_grammars_list_exactly_the_clauses_of_the_table():
    rules = json.loads((ROOT / "editors/textmate/ecs.tmLanguage.json").read_text())["patterns"]
    (pattern,) = [rule["match"] for rule in rules if rule.get("name") == "keyword.control.clause.ecs"]
    assert set(re.search(r"\(\?:([\w|]+)\)", pattern)[1].split("|")) == CLAUSE_KEYWORDS
    lists = re.findall(r"Words\('ecsClause', '(.*)'\)", (ROOT / "editors/vim/syntax/ecs.vim").read_text())
    assert set(" ".join(lists).split()) == CLAUSE_KEYWORDS


def test_every_word_has_a_hover():
    assert set(WORDS) <= set(GLOSSARY)
