"""What the JSON Schemas say of bases and of lists of entities, and `entities` as a name."""

import json

import jsonschema
import pytest
from front_support import volery

SCHEMA = """
schema game;
struct Sense { range: f32 @required; }
component Brain : DataDriven { sense: Sense; target: entity; }
document Level { one: components; things: entities; }
"""


@pytest.fixture(scope="module")
def validator(tmp_path_factory):
    folder = tmp_path_factory.mktemp("schemas")
    (folder / "game.ecs").write_text(SCHEMA)
    assert volery("docs", str(folder / "game.ecs"), "-o", str(folder)).returncode == 0
    return jsonschema.Draft7Validator(json.loads((folder / "Level.schema.json").read_text()))


@pytest.mark.parametrize(
    ("level", "sound"),
    [
        ({"one": {"Brain": {"sense": {}}}}, False),
        ({"one": {"$base": "a.json", "Brain": {"sense": {}}}}, True),
        ({"one": {"$base": "a.json", "Brain": {"sense": {"range": "far"}}}}, False),
        ({"one": {"$base": "a.json", "Brain": None}}, True),
        ({"one": {"Brain": None}}, False),
        ({"things": [{"$parent": None}]}, True),
        ({"one": {"$base": 1}}, False),
        ({"one": {"$name": "a"}}, False),
        ({"one": {"Brain": {"target": "a"}}}, False),
        ({"things": [{"$name": "a"}, {"$parent": "a", "Brain": {"target": "a"}}]}, True),
        ({"things": [{"Brain": {"target": 7}}]}, False),
        ({"things": [{"Brain": {"sense": {}}}]}, False),
        ({"things": [{"$base": "a.json", "Brain": {"sense": {}, "target": None}}]}, True),
    ],
)
def test_a_schema_knows_bases_and_names(validator, level, sound):
    assert validator.is_valid(level) == sound


@pytest.mark.parametrize(("declared", "sound"), [("struct entities { count: i32; }", True), ("", False)])
def test_a_struct_may_be_called_entities(tmp_path, declared, sound):
    (tmp_path / "game.ecs").write_text(f"schema game; {declared} component Bag {{ held: entities; }}")
    result = volery("check", str(tmp_path / "game.ecs"))
    assert (result.returncode == 0) == sound
    assert ("are for documents" in result.stderr) != sound
