"""The programs that opt in, through their sockets. agent_calls.c and agent_twin.c test the agent itself."""

import contextlib
import json
import socket
import stat
import subprocess
import time

from page_support import environment
from time_limit import TIME_LIMIT


@contextlib.contextmanager
def inspected(folder, *command):
    """Gives the process, with a function to `ask` it."""
    with subprocess.Popen(
        [*command, "--inspect"], env=environment(folder), stdout=subprocess.PIPE, text=True
    ) as program:
        try:
            while not (files := list(folder.glob("*.json"))):
                assert program.poll() is None
                time.sleep(0.001)
            assert stat.S_IMODE(files[0].stat().st_mode) == 0o600
            told = json.loads(files[0].read_text())
            assert told["pid"] == program.pid
            with socket.create_connection(("127.0.0.1", told["port"]), TIME_LIMIT) as link, link.makefile("rw") as wire:

                def ask(call, **arguments):
                    print(json.dumps({"call": call, "token": told["token"], **arguments}), file=wire, flush=True)
                    return json.loads(wire.readline())

                program.ask = ask
                yield program
        finally:
            program.kill()


def test_a_drone_is_moved_by_what_the_replay_names(build_dir, tmp_path):
    with inspected(tmp_path, build_dir / "app/droneshow", "sim", "--drones", "3000") as show:
        tick = show.ask("step", ticks=5)["tick"]
        field = {"id": show.ask("entities", offset=2500, limit=1)["items"][0]["id"], "path": "Transform.position"}
        before, after = show.ask("plot", **field)["values"][-2:]
        assert show.ask("blame", tick=tick, **field) == {
            "changes": [{"by": "Move", "kind": "system", "from": before, "to": after}]
        }


def test_survivors_replays_its_ticks_exactly_between_rollbacks(build_dir, tmp_path):
    with inspected(tmp_path, build_dir / "examples/survivors", "--headless") as game:
        tick = game.ask("step", ticks=40)["tick"]
        hero = game.ask("entities", query="Heroes")["items"][0]["id"]
        # No rollback reaches these.
        replies = [game.ask("blame", id=hero, path="Body.position", tick=tick - back) for back in range(16, 36)]
        assert all(set(reply) == {"changes"} for reply in replies)
        assert {change["by"] for reply in replies for change in reply["changes"]} == {"Walk"}


def test_a_program_that_never_calls_it_links_none_of_it(build_dir):
    def symbols(program):
        lines = subprocess.check_output(["nm", build_dir / "examples" / program], text=True).splitlines()
        return {line.split()[-1].partition("@")[0] for line in lines}

    of_the_agent = {"vy_inspect", "vy_image_take", "vy_server_open", "vy_socket_listen", "vy_random_bytes", "listen"}
    assert of_the_agent <= symbols("survivors")
    assert "vy_run_lap" in symbols("hello")
    assert not of_the_agent & symbols("hello")
