"""The README and docs/ against the tree and the product."""

import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def links(page):
    return re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", re.sub(r"`[^`\n]*`", "", prose(page)))


def anchors(page):
    titles = re.findall(r"^#+ (.*)", prose(page), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in links(page):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    assert set(PAGES[1:]) - {ROOT / path for path, _ in links(PAGES[0])} == set()


def test_every_public_function_is_in_the_manual():
    manual = "".join(page.read_text() for page in PAGES)
    names = ("base", "types", "world", "query", "prefab", "profile", "snapshot")
    headers = [ROOT / f"runtime/include/volery/{name}.h" for name in names]
    functions = {name for header in headers for name in re.findall(r"VY_API [^(;]*\b(vy_\w+)\(", header.read_text())}
    assert len(functions) > 50
    assert sorted(name for name in functions if not re.search(rf"\b{name}\b", manual)) == []


@pytest.mark.parametrize("page", ["README.md", "docs/coming-from-flecs-or-entt.md"])
def test_a_first_schema_and_system_compile(page, build_dir, tmp_path):
    schema, body = re.search(r"```ecs\n(.*?)```.*?```c\n(.*?)```", (ROOT / page).read_text(), re.DOTALL).groups()
    (tmp_path / "game.ecs").write_text(schema)
    (tmp_path / "systems.c").write_text('#include "game/systems.h"\n' + body)
    generate = [build_dir / "codegen/volery", "gen", "game.ecs", "-o", "."]
    assert subprocess.run(generate, cwd=tmp_path, capture_output=True, text=True, check=True).stderr == ""
    subprocess.run(["cc", "-Wall", "-Werror", f"-I{ROOT}/runtime/include", "-c", "systems.c"], cwd=tmp_path, check=True)
