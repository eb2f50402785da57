"""Whatever the checker accepts must build and run. For a longer search, set VOLERY_SEEDS to a range such as 0-500."""

import math
import os
import random
import re

import pytest
from c_support import Project, output_of
from front_support import EVERYTHING, analyze_text, damage
from random_programs import program
from random_schemas import GameSchema, RandomSchema

from volery.emit.generate import render
from volery.plan import in_place
from volery.plan.fusion import Fused

FIRST, LAST = map(int, os.environ.get("VOLERY_SEEDS", "0-2").split("-"))
SEEDS = [FIRST, *(pytest.param(seed, marks=pytest.mark.exhaustive) for seed in range(FIRST + 1, LAST + 1))]
SMALL = ["bool", "u8", "u16", "f32", "tick", "entity", "vec3", "f64", "u8[3]"]


@pytest.mark.parametrize("seed", ["everything", *SEEDS])
def test_output_is_warning_free_and_gives_one_result(seed, tmp_path, build_dir, monkeypatch):
    text = EVERYTHING.replace("2 ms", "1000 ms") if seed == "everything" else GameSchema(seed).whole(systems=19)
    fused = Project(tmp_path / "fused", build_dir, text)
    source = program(fused.schema)
    (fused.folder / "main.c").write_text(source)
    for compiler in ("gcc", "clang"):
        done = fused.parser_tests(compiler)
        assert done.returncode == 0, done.stdout
    fused.compile_as_cpp("g++")
    expected = output_of(fused.link("gcc", "-O1", "main.c", "game.c"), 1)
    assert output_of(fused.folder / "program", 3) == expected
    assert output_of(fused.folder / "program", "snapshots", 2) == expected

    # The same schema with every system in a stage of its own, on the other compiler.
    monkeypatch.setattr(Fused, "obstacle", lambda *_: "nothing is fused")
    apart = Project(tmp_path / "apart", build_dir, text, main=source)
    assert output_of(apart.link("clang", "main.c", "game.c"), 1) == expected


class OrderlessSchema(RandomSchema):
    """Has nothing whose result follows the order of rows or how they fall into tables."""

    def system(self, name):
        return next(each for each in iter(lambda: RandomSchema.system(self, name), None) if "per table" not in each[0])

    def clause(self):
        ordered = r"spawn|destroy|reparent|add|set|send|search|reduce|when changed|sliced \d+ ms|accumulate.* via"
        return next(each for each in iter(super().clause, None) if not re.match(ordered, each))


class StoredSchema(OrderlessSchema):
    def component(self, name):
        head, *rest = super().component(name)
        storage = f" : Storage({self.rng.choice(['Sparse', 'Map', 'Bitset'])})"
        return self.rng.choice([head, storage]), *rest


@pytest.mark.parametrize("seed", SEEDS)
def test_storage_changes_no_body_and_no_result(seed, tmp_path, build_dir):
    text = StoredSchema(seed).whole(systems=14)
    tabled, stores = re.subn(r"Storage\(\w+\)", "Storage(Table)", text)
    assert stores
    stored = Project(tmp_path / "stored", build_dir, text)
    source = program(stored.schema)
    (stored.folder / "main.c").write_text(source)
    projects = stored, Project(tmp_path / "tabled", build_dir, tabled, main=source)
    first, second = (output_of(each.link("gcc", "main.c", "game.c"), 2) for each in projects)
    assert first == second


class DatedSchema(OrderlessSchema):
    def component(self, name):
        head, *rest = super().component(name)
        dated = [" : HasCreationTime", " : HasCreationTime, Packed", " : SeedPolicy(EntityAndCreationTime)"]
        return self.rng.choice([head, *dated]), *rest


@pytest.mark.parametrize("seed", SEEDS)
def test_where_creation_times_are_kept_changes_no_result(seed, tmp_path, build_dir):
    text = DatedSchema(seed).whole(systems=14)
    by_row = Project(tmp_path / "row", build_dir, text)
    source = program(by_row.schema)
    (by_row.folder / "main.c").write_text(source)
    dated = [each for each in by_row.schema.components if each.has_creation_time and not each.one_shot]
    assert dated
    text += "phase Watch fixed 60 { All = 0 }\n"
    for each in dated:
        text += f"system Watch{each.name} per table in Watch.All {{ read {each.name}; }}\n"
        source += f"GAME_SYSTEM(Watch{each.name}) {{}}\n"
    by_table = Project(tmp_path / "table", build_dir, text, main=source)
    first, second = (output_of(each.link("gcc", "-O1", "main.c", "game.c"), 2) for each in (by_row, by_table))
    assert first == second


class LargeSchema(RandomSchema):
    """Most components have one large array among a few small fields."""

    def component(self, name):
        heads = ["", "", " : Packed", " : Target(Scene)", " : Target(Scene), HasCreationTime", " : HasCreationTime"]
        head = self.rng.choice([*heads, " : Storage(Sparse)", " : Storage(Map)", " : SeedPolicy(Entity)"])
        marks = ["", "", "shared "] if "Storage" not in head else [""]
        large = self.rng.choice(["u8[601]", "u8[640]", "f32[160]", "vec3[51]", "f64[70]", "i16[20][20]", "u32[140]?"])
        small = [f"{self.rng.choice(marks)}s{k}: {self.rng.choice(SMALL)};" for k in range(self.rng.randrange(4))]
        small.insert(self.rng.randrange(len(small) + 1), f"{self.rng.choice(marks)}large: {large};")
        return head, small, self.rng.randrange(2), self.field

    def system(self, name):
        head, members, _, propose = super().system(name)
        return head, members, self.rng.randrange(2, 8), propose


@pytest.mark.parametrize("seed", SEEDS)
def test_large_members_in_place_give_what_copies_do(seed, tmp_path, build_dir, monkeypatch):
    text = LargeSchema(seed).whole(systems=24)
    laid = Project(tmp_path / "laid", build_dir, text)
    source = program(laid.schema)
    (laid.folder / "main.c").write_text(source)
    assert re.search("vy_overlay_lay|vy_view_open", (laid.folder / "game/systems.h").read_text())
    laid.compile_as_cpp("clang++" if seed % 2 else "g++")
    for limit in ("LARGE_CELL", "LARGE_CONSTANT"):
        monkeypatch.setattr(in_place, limit, math.inf)
    copied = Project(tmp_path / "copied", build_dir, text, main=source)
    expected = output_of(copied.link("gcc", "main.c", "game.c"), 1)
    built = laid.link("clang" if seed % 2 else "gcc", "-O2", "main.c", "game.c")
    assert output_of(built, 1) == expected
    assert output_of(built, "snapshots", 3) == expected


@pytest.mark.parametrize("seed", SEEDS)
def test_damage_that_the_checker_lets_pass_still_generates(seed):
    generator = random.Random(seed)
    words = re.findall(r"\w+\s*|\W\s*", EVERYTHING)
    passed = [schema for _ in range(150) if (schema := analyze_text(damage(generator, words))[0])]
    assert passed
    for schema in passed:
        assert f"{schema.name}.h" in render(schema)
