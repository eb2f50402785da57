"""Each command on Windows Python, through volery.exe, against the same on Linux. Wine's code page is 1252."""

import json
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from urllib.parse import quote

import pytest
from windows_support import GCC, PYTHON, ROOT, attempt, run, tree, windows_path

ROOT_FILE = 'schema game;\r\nimport "部品/体 #1.ecs";\r\nphase Logic fixed 60 { Update = 0 }\r\n'
ROOT_FILE += "/// 落ちる\r\nsystem Fall in Logic.Update { write Body; }\r\ndocument Level { size: i32; }\r\n"
IMPORTED = "/// 体\ncomponent Body : DataDriven { height: f32; }\n"


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "私の 100%"
    (folder / "部品").mkdir(parents=True)
    (folder / "ゲーム.ecs").write_bytes(ROOT_FILE.encode())
    (folder / "部品/体 #1.ecs").write_bytes(IMPORTED.encode())
    return folder


@pytest.fixture
def windows(prefix, project):
    return lambda *arguments, **options: attempt("wine", prefix / "bin/volery.exe", *arguments, cwd=project, **options)


@pytest.fixture
def linux(prefix, project):
    return lambda *arguments, **options: attempt(prefix / "bin/volery", *arguments, cwd=project, **options)


@pytest.fixture
def drive_c(wine):
    """A folder on another drive than the project's, and its name on Windows."""
    with tempfile.TemporaryDirectory(dir=wine / "drive_c") as folder:
        yield Path(folder), f"C:/{Path(folder).name}"


def outcome(done):
    return done.returncode, done.stdout, done.stderr


SUCCESS = (0, b"", b"")


@pytest.mark.parametrize("command", ["gen", "docs"])
def test_written_files_are_those_of_linux(command, windows, linux, project):
    assert outcome(linux(command, "ゲーム.ecs", "-o", "linux")) == SUCCESS
    assert outcome(windows(command, windows_path(project / "ゲーム.ecs"), "-o", "出力\\a&b")) == SUCCESS
    assert tree(project / "出力/a&b") == tree(project / "linux")
    if command == "docs":
        page = project / "linux/components.md"
        page.write_bytes(page.read_bytes().replace(b"\n", b"\r\n"))
        assert outcome(windows("docs", "ゲーム.ecs", "-o", "linux", "--check")) == SUCCESS


@pytest.mark.parametrize(
    ("status", "arguments"),
    [
        (0, "explain E012"),
        (0, "graph ゲーム.ecs"),
        (1, "check 誤り.ecs"),
        (1, "check 誤り.ecs --json"),
        (0, "fmt -"),
        (2, "表示"),
    ],
)
def test_printed_text_is_that_of_linux(status, arguments, windows, linux, project):
    (project / "誤り.ecs").write_bytes("schema a;\r\ncomponent A { /* 高さ */ a: f33; }\r\n".encode())
    text = (ROOT_FILE.replace(" {", "   {") + "// \x1a is no end of file\r\n").encode()
    expected = outcome(linux(*arguments.split(), input=text))
    assert expected[0] == status and any(expected[1:])
    assert outcome(windows(*arguments.split(), input=text)) == expected


def test_ninja_reads_the_depfile(windows, project):
    assert outcome(windows("gen", "ゲーム.ecs", "-o", "out put\\c", "--depfile", "game.d")) == SUCCESS
    assert (project / "game.d").read_text().startswith("out\\ put/c/game.h: \\\n  Z:/")
    rules = "rule r\n  command = true\n  depfile = game.d\n  deps = gcc\nbuild out$ put/c/game.h: r\n"
    (project / "build.ninja").write_text(rules)
    run("ninja", cwd=project)
    listed = run("ninja", "-t", "deps", cwd=project).decode()
    assert f"    Z:{project}/ゲーム.ecs\n    Z:{project}/部品/体 #1.ecs\n" in listed


def test_a_schema_whose_name_changes_in_case_keeps_its_files(windows, linux, project):
    (project / "a.ecs").write_text("schema Game;")
    assert outcome(windows("gen", "a.ecs", "-o", "windows")) == SUCCESS
    (project / "a.ecs").write_text("schema game;")
    assert outcome(windows("gen", "a.ecs", "-o", "windows")) == outcome(linux("gen", "a.ecs", "-o", "linux")) == SUCCESS
    assert {name.lower(): data for name, data in tree(project / "windows").items()} == tree(project / "linux")


def test_the_name_of_a_device_is_refused(windows, project):
    (project / "a.ecs").write_text("schema aux;")
    done = windows("gen", "a.ecs", "-o", "out")
    assert done.returncode == 1 and b"out\\aux.h: Windows keeps this name for a device" in done.stderr
    assert not (project / "out").exists()


def test_a_file_is_imported_once_and_named_across_drives(windows, project, drive_c):
    folder, name = drive_c
    (folder / "far.ecs").write_text("component Body { a: f32; }")
    (project / "a.ecs").write_text(f'schema a; import "{name}/far.ecs"; import "{name}/FAR.ECS"; component Body {{}}')
    (problem,) = json.loads(windows("check", "a.ecs", "--json").stdout)
    assert f"C:\\{folder.name}\\far.ecs:1" in problem["message"] + problem["hint"]


def test_fmt_expands_wildcards_and_leaves_no_draft(windows, project):
    before = tree(project)
    (project / "ゲーム.ecs").write_bytes(ROOT_FILE.replace("game", "  game").encode())
    (project / ".volery-0123456789abcdef").mkdir()
    (project / ".volery-0123456789abcdef/lock").touch()  # as a kill leaves it
    assert outcome(windows("fmt", "*.ecs")) == SUCCESS
    assert tree(project) == before


def test_a_file_in_use_is_named_and_kept_and_so_are_the_drafts_of_others(prefix, project):
    script = """if True:
        import contextlib, pathlib, sys
        from volery import cli, files
        with open("a.ecs"), contextlib.ExitStack() as held:
            theirs = files._make_drafts_folder(pathlib.Path(), held)
            sys.argv[1:] = ["fmt", "a.ecs"]
            print(cli.main(), theirs.is_dir())"""
    (project / "a.ecs").write_text("schema   a;")
    before, package = tree(project), windows_path(prefix / "share/volery/python")
    done = attempt("wine", PYTHON / "python.exe", "-c", script, cwd=project, PYTHONPATH=package)
    assert (done.stdout, done.stderr[:34]) == (b"1 True\n", b"volery: error: cannot write a.ecs:")
    assert tree(project) == before


def test_new(windows, linux, project):
    assert linux("new", "linux/my game").returncode == 0
    steps = windows("new", "窓\\my game").stdout.decode()
    assert '  cd "窓\\my game"\n' in steps and steps.endswith("  build\\my_game\n")
    assert tree(project / "窓") == tree(project / "linux")


def test_snapshot(windows, linux, prefix, project):
    shutil.copy(ROOT / "tests/fuzz/seeds/snapshot/town.snap", project / "保存")
    expected = outcome(linux("snapshot", "保存"))
    assert expected[0] == 0 and expected[1]
    assert outcome(windows("snapshot", "保存")) == expected

    command = ["wine", prefix / "bin/volery.exe", "snapshot", project / "保存"]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as program:
        program.stdout.close()
        assert program.stderr.read() == b""


def test_lsp(windows, project, drive_c):
    """With addresses as Visual Studio Code spells them. The root file is on another drive than the open one."""
    folder, name = drive_c
    (folder / "a.ecs").write_text(f'schema a; import "Z:{project}/部品/体 #1.ecs";\nstruct Far {{ a: f32; }}')
    opened = {"uri": "file:///z%3A" + quote(f"{project}/部品/体 #1.ecs")}
    unsaved = {"uri": "untitled:Untitled-1"}
    (project / "ゲーム.ecs").unlink()
    messages = [
        {"id": 1, "method": "initialize", "params": {"rootUri": f"file:///c%3A/{folder.name}"}},
        {"method": "textDocument/didOpen", "params": {"textDocument": opened | {"text": "struct A { a: Far; }\r\n"}}},
        {"method": "textDocument/didOpen", "params": {"textDocument": unsaved | {"text": "schema u;\nstruct B {}"}}},
    ]
    for number, document, line, character in [(2, opened, 0, 15), (3, opened, 0, 7), (4, unsaved, 1, 7)]:
        place = {"textDocument": document, "position": {"line": line, "character": character}}
        messages.append({"id": number, "method": "textDocument/definition", "params": place})
    messages += [{"id": 5, "method": "shutdown"}, {"method": "exit"}]
    bodies = [json.dumps(each, ensure_ascii=False).encode() for each in messages]
    done = windows("lsp", input=b"".join(b"Content-Length: %d\r\n\r\n%s" % (len(body), body) for body in bodies))
    assert (done.returncode, done.stderr) == (0, b"")
    replies = [json.loads(body) for body in re.split(rb"Content-Length: \d+\r\n\r\n", done.stdout)[1:]]
    found = [each["result"]["uri"] for each in replies if each.get("id") in (2, 3, 4)]
    assert found == [f"file:///{name}/a.ecs", opened["uri"], unsaved["uri"]]


# There is no gcc that runs on Windows here. This gives what the cross compiler gave, with that system's slashes.
REPLAY = """
import shutil, sys
assert sys.argv[1:3] == ['-DFOLDER="a b"', "..\\\\src\\\\systems.c"], sys.argv
if "-S" in sys.argv:
    shutil.copy("assembly", sys.argv[sys.argv.index("-o") + 1])
    (report,) = [each.partition("=")[2] for each in sys.argv if each.startswith("-fdump")]
    open(report, "w").write(open("report").read().replace("/", "\\\\"))
"""


def test_vectors(windows, linux, prefix, project):
    assert (
        linux("new", ".", "--name", "game").returncode == linux("gen", "schema/game.ecs", "-o", "build").returncode == 0
    )
    build, flags = project / "build", ["-O3", "-Ibuild", f"-I{prefix}/include", "src/systems.c"]
    run(GCC, *flags, "-S", "-o", "build/assembly", "-fdump-tree-vect-optimized-missed=build/report", cwd=project)
    (build / "replay.py").write_text(REPLAY)
    command = 'python replay.py "-DFOLDER=\\"a b\\"" ..\\src\\systems.c -o a.obj'
    entry = {"directory": windows_path(build), "file": "..\\src\\systems.c", "command": command}
    (build / "compile_commands.json").write_text(json.dumps([entry]))
    expected = outcome(linux("vectors", "schema/game.ecs", "--compile", subprocess.list2cmdline([GCC, *flags])))
    assert re.search(rb"Move +vector +vector +vector", expected[1])
    assert outcome(windows("vectors", "schema\\game.ecs")) == expected
    assert b"cc: No such file" in windows("vectors", "schema/game.ecs", "--compile", "cc a.c").stderr


def test_the_launcher_takes_the_python_of_the_first_line(prefix, tmp_path):
    shutil.copy(prefix / "bin/volery.exe", tmp_path / "道具.exe")
    (tmp_path / "道具").write_text("#!/usr/bin/python3\n")
    shutil.copy(prefix / "bin/droneshow.exe", tmp_path / "python.exe")  # not on PATH, so it must not run
    done = attempt("wine", tmp_path / "道具.exe", cwd=tmp_path, WINEPATH="")
    assert done.returncode == 1 and b"put Python 3.10 or later on PATH" in done.stderr

    python = run("wine", PYTHON / "python.exe", windows_path(ROOT / "codegen/setup_paths.py"), "python")
    (tmp_path / "道具").write_bytes(b"#!" + python + b"raise SystemExit(7)")
    assert attempt("wine", tmp_path / "道具.exe", WINEPATH="").returncode == 7


def test_droneshow_formation_starts_and_replaces_files(prefix, project):
    """This Python has no NumPy, so only the parts that differ by system are run."""
    assert b"lacks NumPy" in attempt("wine", prefix / "bin/droneshow-formation.exe", "sphere").stderr
    before = tree(project)
    (project / "球.json").write_text("old")
    (project / ".formation-01234567.tmp").touch()  # as a kill leaves it
    script = "import pathlib, formation.files as f; f.write_all({pathlib.Path('球.json'): [b'new\\n']})"
    run(
        "wine",
        PYTHON / "python.exe",
        "-c",
        script,
        cwd=project,
        PYTHONPATH=windows_path(prefix / "share/volery/python"),
    )
    assert tree(project) == before | {"球.json": b"new\n"}
