"""`volery inspect` without a browser: whom it answers, and how it copes with a program that stalls or ends."""

import contextlib
import http.client
import json
import os
import re
import socket
import stat
import subprocess
import sys
import threading
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from page_support import VOLERY_INSPECT, call, environment, inspector
from time_limit import TIME_LIMIT

from volery.tools.inspect import live


class Program:
    """Stands in for a program that has opted in. It answers while `stepping` is set, and echoes each request."""

    def __init__(self, folder, title, schema="game", pid=None):
        self.title, self.requests, self.connection = title, [], None
        self.stepping = threading.Event()
        self.stepping.set()
        self.listener = socket.create_server(("127.0.0.1", 0))
        told = {"port": self.listener.getsockname()[1], "token": f"key of {title}", "schema": schema, "program": title}
        self.file = folder / f"{title}.json"
        self.file.write_text(json.dumps({**told, "pid": pid or os.getpid()}))
        threading.Thread(target=self.answer, daemon=True).start()

    def answer(self):
        with contextlib.suppress(OSError):
            while True:
                self.connection, _ = self.listener.accept()
                with self.connection, self.connection.makefile("rb") as lines:
                    for line in lines:
                        self.stepping.wait()
                        self.requests.append(json.loads(line))
                        reply = {"kind": "live", "tick": 1, "title": self.title, "request": self.requests[-1]}
                        self.connection.sendall(json.dumps(reply).encode() + b"\n")

    def end(self):
        self.file.unlink(missing_ok=True)
        for each in filter(None, (self.listener, self.connection)):
            with each, contextlib.suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)


@pytest.fixture
def start(tmp_path, monkeypatch):
    monkeypatch.setenv("VOLERY_INSPECT_DIR", str(tmp_path))
    with contextlib.ExitStack() as stack:

        def start(*arguments, **options):
            program = Program(tmp_path, *arguments, **options)
            stack.callback(program.end)
            return program

        yield start


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("programs")
    program = Program(folder, "first")
    with inspector(folder, "--no-browser") as process:
        yield program, process.address
    program.end()


def request(address, method, path, body=None, **headers):
    url = urlsplit(address)
    with contextlib.closing(http.client.HTTPConnection(url.netloc, timeout=TIME_LIMIT)) as connection:
        connection.request(method, path.replace("/TOKEN/", url.path), body, headers)
        response = connection.getresponse()
        return response.status, response.headers, response.read().decode()


def test_a_call_reaches_the_program_with_the_programs_own_token(served):
    _, address = served
    assert address.startswith("http://127.0.0.1:")
    sent = call(address, "entity", id="7", token="chosen by the page")["request"]
    assert sent == {"call": "entity", "id": "7", "token": "key of first"}


def test_the_page_may_load_only_its_own_files(served):
    _, address = served
    status, headers, text = request(address, "GET", "/TOKEN/", Origin=f"http://{urlsplit(address).netloc}")
    assert status == 200
    policy = dict(part.strip().split(" ", 1) for part in headers["Content-Security-Policy"].split(";"))
    assert policy["default-src"] == policy["frame-ancestors"] == "'none'"
    assert policy["script-src"] == policy["connect-src"] == "'self'"
    files = re.findall(r'(?:href|src)="([^"]+)"', text)
    assert [request(address, "GET", f"/TOKEN/{name}")[0] for name in files] == [200] * 4


@pytest.mark.parametrize(
    ("method", "path", "headers", "expected"),
    [
        ("GET", "/", {}, 403),
        ("GET", "/main.js", {}, 403),
        ("POST", "/api", {}, 403),
        ("POST", "//api", {}, 403),
        ("POST", f"/{'A' * 32}/api", {}, 403),
        ("POST", "/TOKEN/api", {"Origin": "http://other.invalid"}, 403),
        ("POST", "/TOKEN/api", {"Origin": "http://127.0.0.1:1"}, 403),
        ("POST", "/TOKEN/api", {"Origin": "null"}, 403),
        ("POST", "/TOKEN/api", {"Host": "other.invalid", "Origin": "http://other.invalid"}, 403),
        ("GET", "/TOKEN/", {"Host": "localhost.other.invalid"}, 403),
        ("GET", "/TOKEN/../server.py", {}, 404),
        ("GET", "/TOKEN/api", {}, 404),
        ("POST", "/TOKEN/api", {"Content-Length": "1"}, 400),
        ("POST", "/TOKEN/api", {"Content-Length": "-1"}, 400),
        ("POST", "/TOKEN/api", {"Content-Length": "99999999999"}, 400),
    ],
)
def test_a_refused_request_learns_nothing_and_reaches_no_program(served, method, path, headers, expected):
    program, address = served
    before = len(program.requests)
    status, _, text = request(address, method, path, b'{"call": "status"}' if method == "POST" else None, **headers)
    assert status == expected
    assert urlsplit(address).path.strip("/") not in text
    assert len(program.requests) == before


def test_the_browsers_command_line_has_no_token(start, tmp_path):
    start("game")
    os.mkfifo(tmp_path / "opened")
    browser = tmp_path / "browser"
    browser.write_text(f"#!{sys.executable}\nimport sys\nopen(sys.path[0] + '/opened', 'w').write(sys.argv[1])\n")
    browser.chmod(0o700)
    with inspector(tmp_path, BROWSER=str(browser)) as process:
        opened = (tmp_path / "opened").read_text()
        assert urlsplit(process.address).path.strip("/") not in opened
        door = Path(unquote(urlsplit(opened).path))
        assert process.address in door.read_text()
        assert stat.S_IMODE(door.parent.stat().st_mode) == 0o700
    assert process.returncode == 0
    assert not door.parent.exists()


def test_a_stalled_program_is_reported_and_its_late_answer_is_dropped(start, monkeypatch):
    program = start("game")
    with contextlib.closing(live.Live()) as source:
        source.call({"call": "status"})
        program.stepping.clear()
        with monkeypatch.context() as patch:
            patch.setattr(live, "_STATUS_WAIT", 0.01)
            for name in ("status", "set"):
                reply = source.call({"call": name})
                assert reply["trouble"] == "stalled"
                assert f"game (process {os.getpid()}) does not answer" in reply["error"]
        program.stepping.set()
        assert source.call({"call": "groups"})["request"]["call"] == "groups"
    assert "set" not in [each["call"] for each in program.requests]


def test_a_lost_program_is_followed_only_by_a_new_one_of_its_schema(start):
    first = start("first")
    start("peer", pid=os.getppid())
    with contextlib.closing(live.Live(os.getpid())) as source:
        assert source.call({"call": "status"})["title"] == "first"
        first.end()
        start("stranger", schema="other")
        for _ in range(2):
            reply = source.call({"call": "status"})
            assert reply["trouble"] == "lost"
            assert reply["error"].startswith("Lost first")
        start("second")
        reply = source.call({"call": "status"})
        assert (reply["title"], reply["attachment"]) == ("second", 2)


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ([], 1, "no running program has announced itself"),
        (["absent.snap"], 1, "absent.snap"),
        (["half.json"], 1, "half.json"),
        (["--schema", "game.ecs"], 2, "--schema goes with a snapshot"),
        (["--port", "65536"], 2, "from 0 to 65535"),
    ],
)
def test_bad_input_gets_a_clear_error(tmp_path, arguments, status, words):
    (tmp_path / "half.json").write_text('{"port": ')
    command = [*VOLERY_INSPECT, "--no-browser", *arguments]
    done = subprocess.run(
        command, cwd=tmp_path, env=environment(tmp_path), capture_output=True, text=True, timeout=TIME_LIMIT
    )
    assert (done.returncode, done.stdout) == (status, "")
    assert words in done.stderr
    assert "Traceback" not in done.stderr
