"""Edits the sources of running games, as a user of `volery live` does."""

import os
import queue
import re
import shutil
import signal
import subprocess
import threading
import time
from contextlib import contextmanager

import numpy as np
import pytest
from PIL import ImageGrab
from time_limit import TIME_LIMIT

RELOADED, REFUSED, FAILED = "volery live: reloaded", "volery live: not reloaded", "volery live: the build failed"


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=TIME_LIMIT, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


class Game:
    def __init__(self, folder, process):
        self.folder, self.process, self.lines, self.said = folder, process, queue.Queue(), ""
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self):
        for line in self.process.stdout:
            self.lines.put(line)
        self.lines.put(None)

    def until(self, pattern):
        """The match in the next line that has one. `said` has the lines up to it."""
        self.said, deadline = "", time.monotonic() + TIME_LIMIT
        while line := self.lines.get(timeout=max(deadline - time.monotonic(), 0)):
            self.said += line
            if found := re.search(pattern, line):
                return found
            assert not line.startswith((RELOADED, REFUSED, FAILED)), self.said
        pytest.fail(f"the game ended:\n{self.said}")

    def wait_for_the_end(self):
        """The output closes when the watcher and its compilers have gone too."""
        while self.lines.get(timeout=TIME_LIMIT):
            pass
        return self.process.wait()

    def save(self, *edits):
        save(self.folder, *edits)


def save(folder, *edits):
    """Each edit is a file, a text in it, and what replaces that. It saves by renaming, as many editors do."""
    texts = {name: (folder / name).read_text() for name, _, _ in edits}
    for name, old, new in edits:
        assert old in texts[name], (name, old)
        texts[name] = texts[name].replace(old, new, 1)
    for name, text in texts.items():
        (folder / f"{name}~").write_text(text)
    for name in texts:
        (folder / f"{name}~").replace(folder / name)


@contextmanager
def playing(folder, build_dir, *arguments, **variables):
    environment = {**os.environ, "PKG_CONFIG_PATH": str(build_dir / "meson-uninstalled"), **variables}
    run("meson", "setup", "build", cwd=folder, env=environment)
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    command = [build_dir / "codegen/volery", "live", *arguments]
    with subprocess.Popen(command, cwd=folder, env=environment, **streams) as process:
        try:
            yield Game(folder, process)
        finally:
            process.kill()


SCHEMA, BODIES, MAIN = "schema/game.ecs", "src/systems.c", "src/main.c"


@pytest.fixture
def starter(build_dir, tmp_path):
    """The project of `volery new`, with a second in each frame, at 50 times its pace, and with something kept."""
    run(build_dir / "codegen/volery", "new", tmp_path, "--name", "game")
    keep = 'vy_live_keep("name", "kept", 5);\n    vy_entity ball'
    pace = (MAIN, "(1.0 / 60)", "1.0"), (MAIN, "vy_live_wait(FRAME)", "vy_live_wait(0.02)")
    save(tmp_path, *pace, (MAIN, "vy_entity ball", keep))
    with playing(tmp_path, build_dir, VOLERY_INSPECT_DIR=".inspect") as game:
        yield game


def ball(game):
    """The second, and where the ball is."""
    return tuple(map(float, game.until(r"^(\d+) s: at (\S+), (\S+)").groups()))


def ball_before(game):
    """The last that the lines just read tell of it."""
    return tuple(map(float, re.findall(r"^(\d+) s: at (\S+), (\S+)", game.said, re.M)[-1]))


def test_the_world_carries_on_through_a_body_and_the_schema(starter):
    assert ball(starter) == (1, 2, 20)

    starter.save((BODIES, "out->body.position = vy_add(", "out->body.position.y = 7;\n    (void)vy_add("))
    starter.until(RELOADED)
    second, x, _ = ball_before(starter)
    assert x == pytest.approx(2 * second, rel=0.2)
    assert ball(starter) == (second + 1, x, 7), "the next second, where the old body left the ball"

    starter.save(
        (SCHEMA, "  position: vec3;", "  lift: f32 = 30;\n  position: vec3;"),
        (SCHEMA, "system Move", "system Lift in Physics.Move { write Body; after Move; }\nsystem Move"),
        (
            BODIES,
            "GAME_SYSTEM(Move)",
            "GAME_SYSTEM(Lift) { out->body.position.y += out->body.lift; }\nGAME_SYSTEM(Move)",
        ),
    )
    starter.until(RELOADED)
    assert ball(starter)[1:] == (x, 37), "the new system adds the new field's default"
    assert len(list(starter.folder.glob(".inspect/*.json"))) == 1, "`volery inspect` can find the new world"

    starter.process.send_signal(signal.SIGINT)
    assert starter.wait_for_the_end() == -signal.SIGINT
    assert [path.name for path in starter.folder.glob("build/*.so")] == ["libgame-live.so"]


@pytest.mark.exhaustive
def test_a_mistake_leaves_the_game_running_and_says_why(starter):
    ball(starter)
    slip, lost_body = "in->gravity.strenght", "system Idle in Physics.Forces { read Gravity; }\nsystem Move"
    mistakes = [
        (BODIES, "in->gravity.strength", slip, FAILED, r"systems\.c:\d+:\d+: error: .*strenght"),
        (SCHEMA, "velocity: vec3", "velocity: vex3", FAILED, r"game\.ecs:\d+:\d+: error.*vex3"),
        (SCHEMA, "shared strength", "strength", REFUSED, r"error: Gravity\.strength: .*shared"),
        (SCHEMA, "system Move", lost_body, REFUSED, "undefined symbol: game_Idle"),
        (MAIN, "ball = 0;", "ball = 0; void exit(int); exit(3);", REFUSED, "status 3"),
        (MAIN, '"kept", 5', '"kept", 4', REFUSED, "the kept `name` has 5 bytes, not 4"),
        (MAIN, "vy_live_resume(world, NULL, NULL)", "VY_OK", REFUSED, "did not call vy_live_resume"),
    ]
    undo = []
    for name, right, wrong, verdict, reason in mistakes:
        starter.save(*undo, (name, right, wrong))
        starter.until(verdict)
        assert re.search(reason, starter.said), starter.said
        second, x, _ = ball(starter)
        assert second > 1 and x == pytest.approx(2 * second, rel=0.2)
        undo = [(name, wrong, right)]

    # The new build cannot read the prefab until that is mended, which needs no build.
    starter.save(("data/ball.json", "[0, 10, 0]", '"up"'), *undo)
    starter.until(REFUSED)
    assert re.search(r"ball\.json:\d+:\d+: error", starter.said)
    starter.save(("data/ball.json", '"up"', "[0, 10, 0]"))
    starter.until(RELOADED)
    later, x, _ = ball(starter)
    assert later > second and x == pytest.approx(2 * later, rel=0.2)


@pytest.mark.exhaustive
def test_it_says_when_the_game_does_not_take_a_build(starter):
    ball(starter)
    starter.process.send_signal(signal.SIGSTOP)
    starter.save((BODIES, "-= in->gravity", "+= in->gravity"))
    starter.until("volery live: .* has not called vy_live_reload")
    starter.process.send_signal(signal.SIGCONT)
    starter.until(RELOADED)


def test_an_ordinary_program_holds_none_of_it(build_dir):
    for program in ("examples/survivors", "runtime/libvolery.a"):
        symbols = run("nm", build_dir / program)
        assert "vy_world_create" in symbols
        assert not re.search(r"vy_live|vy_host|dlopen", symbols)


def test_it_says_what_a_folder_lacks(build_dir, tmp_path):
    def refusal(*arguments):
        done = subprocess.run([build_dir / "codegen/volery", "live", *arguments], capture_output=True, text=True)
        assert done.returncode == 1
        return done.stderr

    assert "run `meson setup" in refusal("-C", tmp_path)
    assert "--target: survivors" in refusal("-C", build_dir, "--target", "balls")


# A copy of the game, with the libraries that the build has made already.
SURVIVORS = """project('copy', 'c', default_options: ['buildtype=plain'])
volery_dep = dependency('volery', static: true)
code = custom_target(input: 'survivors/survivors.ecs', output: ['survivors.h', 'survivors.c'], depfile: 'survivors.d',
  command: [volery_dep.get_variable('volery'), 'gen', '@INPUT@', '-o', '@OUTDIR@', '--depfile', '@DEPFILE@'])
shared_module('survivors-live', code, {sources},
  c_args: ['-DVY_LIVE', '-DVY_DEVELOPMENT', '-DSURVIVORS_DATA="survivors/data"', '-I{source}/app/render/include'],
  link_args: {libraries},
  dependencies: [volery_dep, dependency('glfw3'), dependency('epoxy'), dependency('stb', required: false),
    dependency('fontconfig', required: false), dependency('freetype2', required: false)])
"""


@pytest.mark.exhaustive
def test_survivors_keeps_its_window(source_dir, build_dir, tmp_path, xvfb):
    names = ("examples/libexample.a", "app/render/librender.a", "app/os/libos.a", "app/os/libos_fonts.a")
    libraries = [build_dir / name for name in names]
    if not libraries[1].exists():
        pytest.skip("this build has no OpenGL")
    for folder in ("survivors", "common"):
        shutil.copytree(source_dir / "examples" / folder, tmp_path / folder)
    sources = [str(path.relative_to(tmp_path)) for path in tmp_path.glob("survivors/**/*.c") if path.name != "none.c"]
    text = SURVIVORS.format(sources=sources, source=source_dir, libraries=list(map(str, libraries)))
    (tmp_path / "meson.build").write_text(text)

    def xdotool(*arguments):
        return run("xdotool", *arguments, env={**os.environ, "DISPLAY": xvfb}).strip()

    def wait_for_the_panel(shown):
        deadline = time.monotonic() + TIME_LIMIT
        while True:
            band = np.asarray(ImageGrab.grab((20, 84, 780, 130), xdisplay=xvfb), dtype=int)
            if ((abs(band - (70, 12, 20)).max(axis=2) < 12).mean() > 0.5) == shown:
                return
            assert time.monotonic() < deadline

    rules, schema = "survivors/rules/match.c", "survivors/rules/monsters.ecs"
    control = "SURVIVORS_SYSTEM(Control) {"
    once = 'static _Atomic int said; int dprintf(int, const char *, ...); if (!said++) dprintf(1, "{}\\n", {});'
    with playing(tmp_path, build_dir, "--", "--inspect", DISPLAY=xvfb, VOLERY_INSPECT_DIR=".inspect") as game:
        window = xdotool("search", "--sync", "--onlyvisible", "--name", "^survivors$")
        # A new window might get the same id, but not this name.
        xdotool("set_window", "--name", "the first", window, "windowmove", window, "0", "0")

        game.save((rules, control, control + once.format("controlled at %u", "in->tick")))
        game.until(RELOADED)
        first = int(game.until(r"controlled at (\d+)")[1])

        game.save((schema, "due: tick;", "due: tick; wits: i33 = 42;"))
        game.until(FAILED)
        wait_for_the_panel(True)

        body = "SURVIVORS_SYSTEM(Muse) {" + once.format("wits %d at %u", "in->brain.wits, in->tick") + "}\n"
        game.save(
            (schema, "i33", "i32"),
            (schema, "system Fade", "system Muse in Input.Read { read Brain; after Load; }\nsystem Fade"),
            (rules, control, body + control),
        )
        game.until(RELOADED)
        wits, later = map(int, game.until(r"wits (\d+) at (\d+)").groups())
        assert wits == 42 and later > first
        wait_for_the_panel(False)
        assert xdotool("getwindowname", window) == "the first"
        assert len(list(tmp_path.glob(".inspect/*.json"))) == 1, "`volery inspect` can find the new world"
        xdotool("windowfocus", "--sync", window, "key", "Escape")
        assert game.wait_for_the_end() == 0
