"""Whatever the checker accepts must build and run. For a longer search, set VOLERY_SEEDS to a range such as 0-500."""

import os
import random
import re

import pytest
from c_support import Project, output_of
from front_support import EVERYTHING, analyze_text, damage
from random_programs import program
from random_schemas import RandomSchema

from volery.emit.generate import render
from volery.plan.fusion import Fused

FIRST, LAST = map(int, os.environ.get("VOLERY_SEEDS", "0-2").split("-"))
SEEDS = range(FIRST, LAST + 1)


@pytest.mark.parametrize("seed", ["everything", *SEEDS])
def test_output_is_warning_free_and_gives_one_result(seed, tmp_path, build_dir, monkeypatch):
    text = EVERYTHING.replace("2 ms", "1000 ms") if seed == "everything" else RandomSchema(seed).whole(systems=16)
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


class StoredSchema(RandomSchema):
    """Has many stores, and nothing whose result follows the order of rows or how they fall into tables."""

    def component(self, name):
        head, *rest = super().component(name)
        storage = f" : Storage({self.rng.choice(['Sparse', 'Map', 'Bitset'])})"
        return self.rng.choice([head, storage]), *rest

    def system(self, name):
        return next(each for each in iter(lambda: RandomSchema.system(self, name), None) if "per table" not in each[0])

    def clause(self):
        ordered = r"spawn|destroy|reparent|add|set|send|search|reduce|when changed|sliced \d+ ms|accumulate.* via"
        return next(each for each in iter(super().clause, None) if not re.match(ordered, each))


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


@pytest.mark.parametrize("seed", SEEDS)
def test_damage_that_the_checker_lets_pass_still_generates(seed):
    generator = random.Random(seed)
    words = re.findall(r"\w+\s*|\W\s*", EVERYTHING)
    passed = [schema for _ in range(150) if (schema := analyze_text(damage(generator, words))[0])]
    assert passed
    for schema in passed:
        assert f"{schema.name}.h" in render(schema)
