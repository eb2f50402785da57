"""Volery installed from its `meson dist` archive. These share one installation, so they share a file."""

import re

import pytest
from adoption_support import (
    FLIGHT,
    ROOT,
    bare_machine,
    blocks_of,
    check_rebuilds,
    commit_working_tree,
    from_the_manual,
    quoted,
    split_off_an_import,
)
from tutorial import follow

from volery import __version__

OLD_EXAMPLES = ROOT / "tests/compatibility/92702d4"
# The examples that have a window print no fixed text. Headless, they check their own worlds.
OLD_HEADLESS_RUNS = {"balls": (600, 150), "nbody": (600, 30), "hierarchy": (1400, 20), "fleet": (15, 2000)}


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    return tmp_path_factory.mktemp("installed") / "prefix"


@pytest.fixture(scope="module")
def machine(prefix):
    """Has the installation, and no longer the sources."""
    shell = bare_machine(prefix.parent)
    commit_working_tree(shell)
    setup = "meson setup -Dtests=false -Dexamples=false -Dbuildtype=plain"
    shell(f"{setup} release volery && meson dist -C release --no-tests --formats gztar")
    shell(f"tar xf release/meson-dist/volery-{__version__}.tar.gz")
    configured = shell(f"{setup} build volery-{__version__} --prefix {quoted(prefix)} --libdir lib")
    assert re.search(r"app *: NO", configured)
    shell(f"meson install -C build --destdir $PWD/staged && mv staged/{quoted(prefix)} {quoted(prefix)}")
    shell(f"rm -rf staged build release volery volery-{__version__}")
    path = f"{prefix}/bin:{shell.environment['PATH']}"
    return shell.at(".", PATH=path, PKG_CONFIG_PATH=prefix / "lib/pkgconfig", LD_LIBRARY_PATH=prefix / "lib")


@pytest.fixture
def starter(machine, tmp_path):
    machine.at(tmp_path)("volery new game")
    return machine.at(tmp_path / "game")


def test_help_and_version(machine, prefix):
    commands = sorted(path.name for path in (prefix / "bin").iterdir())
    assert commands == ["droneshow", "droneshow-formation", "volery"]
    for command in commands:
        assert machine(f"{command} --version") == f"{command} {__version__}\n"
        assert f"usage: {command}" in machine(f"{command} --help").lower()
    assert machine("pkg-config --modversion volery") == f"{__version__}\n"


def test_the_commands_find_their_files(machine, prefix):
    assert (prefix / "share/volery/editors/vim/syntax/ecs.vim").is_file()
    assert "jsmn" in (prefix / "share/doc/volery/THIRD-PARTY.md").read_text()
    assert "component" in machine("volery explain E012")
    machine("droneshow check")


def test_the_libraries_export_their_own_names_only(machine, prefix):
    def names(options, library):
        return set(machine(f"nm --defined-only {options} -j {quoted(prefix / 'lib' / library)}").split())

    headers = "".join(path.read_text() for path in (prefix / "include").rglob("*.h"))
    public = set(re.findall(r"^VY_API [^(;]*?\b(vy_\w+)[(\[;]", headers, re.M))
    assert "vy_world_create" in public
    assert names("-D", "libvolery.so") == public
    assert {name[:3] for name in names("-g", "libvolery.a") if not name.endswith(":")} == {"vy_"}


def test_meson(starter):
    split_off_an_import(starter)
    assert re.search(r"^Ok: +2 ", starter("meson setup build -Dwerror=true && meson test -C build -t 0"), re.M)
    check_rebuilds(starter, "ninja -C build game", "build/game")


def test_the_lines_for_an_existing_meson_project(starter):
    (lines,) = [block.text for block in blocks_of("integration.md") if block.language == "meson"]
    starter("mkdir flat && cp src/* schema/game.ecs flat")
    header = "project('flat', 'c')\nadd_project_arguments('-DDATA_FOLDER=\"data\"', language: 'c')\n"
    starter.write("flat/meson.build", header + lines.replace(", static: true", ""))
    starter("meson setup build flat && ninja -C build")
    assert starter("build/play") == FLIGHT
    assert "libvolery.so" in starter("readelf -d build/play")


@pytest.mark.parametrize("installed", [True, False])
def test_the_steps_that_new_prints_need_no_variable(installed, machine, prefix, build_dir, tmp_path):
    assert "--pkg-config-path" not in machine.at(tmp_path)("volery new found")
    shell = machine.at(tmp_path, PKG_CONFIG_PATH="", LD_LIBRARY_PATH="")
    command = prefix / "bin/volery" if installed else build_dir / "codegen/volery"
    _, steps, then = shell(f"{quoted(command)} new 'a game'").split("\n\n")
    assert shell(steps.replace("meson setup", "meson setup -Dbuildtype=plain")).endswith(FLIGHT)
    assert "`volery live`" in then


@pytest.mark.parametrize(("generator", "runtime"), [("Ninja", ""), ("Unix Makefiles", " SHARED_RUNTIME")])
def test_cmake(generator, runtime, starter, prefix):
    split_off_an_import(starter)
    starter.write("CMakeLists.txt", from_the_manual("CMakeLists.txt").replace("game_tests)", f"game_tests{runtime})"))
    starter(f"cmake -B build -G '{generator}' -DCMAKE_PREFIX_PATH={quoted(prefix)} && cmake --build build -j2")
    assert "0 tests failed out of 1" in starter("ctest --test-dir build")
    assert ("libvolery.so" in starter("readelf -d build/game")) == bool(runtime)
    check_rebuilds(starter, "cmake --build build -j2 --target game", "build/game")


@pytest.mark.parametrize("kind", ["STATIC", "SHARED"])
def test_cmake_with_the_systems_in_a_library(kind, starter, prefix):
    starter.write("main.ecs", "// The schema wrong;\n/* schema wrong;\n*/ " + starter.read("schema/game.ecs"))
    lines = f"""cmake_minimum_required(VERSION 3.20)
        project(game C)
        find_package(volery REQUIRED)
        volery_generate(schema SCHEMA main.ecs{" SHARED_RUNTIME" * (kind == "SHARED")})
        add_library(systems {kind} src/systems.c)
        target_link_libraries(systems PUBLIC schema)
        add_executable(game src/main.c)
        target_compile_definitions(game PRIVATE DATA_FOLDER="data")
        target_link_libraries(game PRIVATE systems)"""
    starter.write("CMakeLists.txt", lines)
    starter(f"cmake -B build -G Ninja -DCMAKE_PREFIX_PATH={quoted(prefix)} && ninja -C build")
    assert starter("build/game") == FLIGHT


@pytest.mark.parametrize("folder", [".", "schema"])
def test_cmake_with_cpp_alone(folder, starter, prefix):
    """In the second, the program's own folder never learns of C."""
    starter("mv src/systems.c src/systems.cpp")
    starter.write(
        "main.cpp", '#include "game.h"\nint main() { vy_world *w; return vy_world_create(&game_schema, 0, &w); }'
    )
    schema = "find_package(volery REQUIRED)\nvolery_generate(schema SCHEMA ${PROJECT_SOURCE_DIR}/schema/game.ecs)\n"
    starter.write("schema/CMakeLists.txt", schema)
    lines = f"""cmake_minimum_required(VERSION 3.20)
        project(game CXX)
        {schema if folder == "." else "add_subdirectory(schema)"}
        add_executable(game main.cpp src/systems.cpp)
        target_link_libraries(game PRIVATE schema)"""
    starter.write("CMakeLists.txt", lines)
    starter(f"cmake -B build -G Ninja -DCMAKE_PREFIX_PATH={quoted(prefix)} && ninja -C build && build/game")


def test_make(starter):
    split_off_an_import(starter)
    starter.write("Makefile", from_the_manual("Makefile"))
    starter("make -j4 CFLAGS=")
    check_rebuilds(starter, "make -j4 CFLAGS=", "build/game")
    starter("make --question")


def test_generated_code_refuses_a_runtime_that_it_does_not_fit(starter, prefix):
    build = "cc -Iout -Iother -DDATA_FOLDER='\"data\"' src/*.c out/game.c $(pkg-config --cflags --libs volery)"
    starter(f"volery gen schema/game.ecs -o out && cp -r {quoted(prefix)}/include other && {build}")
    assert starter("./a.out") == FLIGHT

    starter.replace("other/volery/base.h", "#define VY_ABI ", "#define VY_ABI 1000 + ")
    assert "generated for another version of libvolery" in starter.fails(build)

    # Now the code fits its headers, and meets the wrong library when it runs.
    starter.replace("out/game/types.h", "#if VY_ABI != ", "#if VY_ABI != 1000 + ")
    starter(build)
    assert "runtime" in starter.fails("./a.out")


def test_two_schemas_in_one_program(starter):
    """They declare the same names, and import one layer."""
    layer = "schema engine; phase Logic fixed 1 { Update = 0 } component Clock { ticks: i32; }"
    starter.write("engine.ecs", layer + "system Count in Logic.Update { write Clock; }")
    starter.write("engine.c", '#include "engine/systems.h"\nENGINE_SYSTEM(Count) { out->clock.ticks++; }\n')
    for name, points in [("left", 2), ("right", 5)]:
        own = "component Score { points: i32; } system Earn in Logic.Update { read Clock; write Score; after Count; }"
        starter.write(f"{name}.ecs", f'schema {name}; import "engine.ecs"; {own}')
        source = f"""#include "{name}/systems.h"
            {name.upper()}_SYSTEM(Earn) {{ out->score.points += {points} * in->clock.ticks; }}
            int play_{name}(void) {{
                vy_world *world; vy_entity player; {name}_Score score;
                vy_world_create(&{name}_schema, NULL, &world);
                vy_spawn(world, VY_COMPONENTS(VY_DEFAULT(engine_Clock), VY_DEFAULT({name}_Score)), &player);
                vy_world_advance(world, 3);
                return {name}_Score_get(world, player, &score) ? -1 : score.points;
            }}"""
        starter.write(f"{name}_systems.c", source)
        starter(f"volery gen {name}.ecs -o {name}")
        starter.at(name)(f"cc -I. $(pkg-config --cflags volery) -c {name}.c ../engine.c ../{name}_systems.c")
    main = 'int play_left(void), play_right(void); int main(void) { printf("%d %d", play_left(), play_right()); }'
    starter.write("both.c", f"#include <stdio.h>\n{main}\n")
    assert starter("cc both.c left/*.o right/*.o $(pkg-config --libs volery) && ./a.out") == "12 30"


def test_the_tutorial(machine, tmp_path):
    follow("tutorial.md", machine.at(tmp_path))


def test_no_old_example_is_lost():
    assert len(list(OLD_EXAMPLES.rglob("main.c*"))) == 19


@pytest.mark.parametrize("main", sorted(OLD_EXAMPLES.rglob("main.c*")), ids=lambda main: main.parent.name)
def test_an_old_example_builds_and_runs_unchanged(main, machine, tmp_path):
    shell, folder, name = machine.at(tmp_path), main.parent, main.parent.name
    is_cpp = main.suffix == ".cpp"
    if is_cpp and shell.attempt("c++ --version").returncode:
        pytest.skip("no C++ compiler is installed")
    sources = sorted(folder.glob("*.c"))
    if name in OLD_HEADLESS_RUNS:
        sources.append(OLD_EXAMPLES / "common/example.c")

    flags = "-O1 -DVY_NO_DISPATCH -Wall -Werror -Iout $(pkg-config --cflags volery)"
    shell(f"volery gen {quoted(folder / f'{name}.ecs')} -o out")
    shell(f"cc -std=c11 {flags} -c out/{name}.c {' '.join(map(quoted, sources))}")
    link = f"c++ -std=c++11 {flags} {quoted(main)}" if is_cpp else "cc"
    shell(f"{link} *.o $(pkg-config --libs volery) -o program")

    if name in OLD_HEADLESS_RUNS:
        count, ticks = OLD_HEADLESS_RUNS[name]
        assert shell(f"./program --headless --count {count} --ticks {ticks}").endswith("check: passed\n")
    else:
        assert shell("./program") == (folder / "expected.txt").read_text()
