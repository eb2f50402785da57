"""A running program as a source: finds it, passes calls to it, and finds its successor when it ends."""

from __future__ import annotations

import json
import os
import socket
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# Seconds. `status` takes no work, so its silence means a stall; other calls may replay ticks of a large world.
_STATUS_WAIT = 2.0
_CALL_WAIT = 20.0


@dataclass(frozen=True)
class Announcement:
    """What a program that called `vy_inspect` wrote about itself."""

    port: int
    token: str
    pid: int
    schema: str
    program: str

    def __str__(self) -> str:
        return f"{self.program} (process {self.pid})"


def announcement_folder() -> Path:
    if chosen := os.environ.get("VOLERY_INSPECT_DIR"):
        return Path(chosen)
    base = os.environ.get("LOCALAPPDATA" if sys.platform == "win32" else "XDG_RUNTIME_DIR")
    return (Path(base) if base else Path.home() / ".cache") / "volery"


def _is_running(pid: int) -> bool:
    if sys.platform != "win32":  # there `os.kill` has no harmless form
        try:
            os.kill(pid, 0)
        except (OSError, OverflowError):
            return False
    return True


def announcements() -> list[Announcement]:
    """Newest first. A program that is killed leaves its file behind, and its port may since be another's."""
    found = []
    for file in announcement_folder().glob("*.json"):
        try:
            told = json.loads(file.read_text("utf-8", "replace"))
            each = Announcement(int(told["port"]), told["token"], int(told["pid"]), told["schema"], told["program"])
            if 0 < each.port < 65536 and _is_running(each.pid):
                found.append((file.stat().st_mtime_ns, each))
        except (OSError, ValueError, KeyError, TypeError):
            continue  # half written, just removed, or not ours
    return [each for _, each in sorted(found, key=lambda pair: -pair[0])]


class _Link:
    """One JSON object on a line each way. Raises TimeoutError on a stall, and another OSError on a loss."""

    def __init__(self, program: Announcement) -> None:
        self.program = program
        self._socket = socket.create_connection(("127.0.0.1", program.port), _STATUS_WAIT)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._received = bytearray()
        self._owed = False

    def ask(self, request: dict[str, Any]) -> dict[str, Any]:
        if self._owed:
            self._reply(_STATUS_WAIT)  # to a call that was given up; nothing is sent before it comes
        self._socket.sendall(json.dumps({**request, "token": self.program.token}).encode() + b"\n")
        self._owed = True
        return self._reply(_STATUS_WAIT if request.get("call") == "status" else _CALL_WAIT)

    def _reply(self, wait: float) -> dict[str, Any]:
        self._socket.settimeout(wait)
        while not self._received.endswith(b"\n"):
            if not (more := self._socket.recv(1 << 18)):
                raise ConnectionResetError
            self._received += more
        line, self._received, self._owed = self._received, bytearray(), False
        try:
            reply = json.loads(line.decode("utf-8", "replace"))
        except ValueError:
            reply = None
        return reply if isinstance(reply, dict) else {"error": f"The answer of {self.program} is not a JSON object."}

    def close(self) -> None:
        self._socket.close()


class Live:
    """An error that concerns the whole program has `trouble`: "stalled" or "lost".

    `status` gains `pid`, and `attachment`, which counts up when another program takes the place of a lost one.
    """

    def __init__(self, pid: int | None = None) -> None:
        self._pid = pid
        self._link: _Link | None = None
        self._last: Announcement | None = None
        self._bystanders: set[Announcement] = set()
        self._attachment = 0

    def candidates(self) -> list[Announcement]:
        if self._last:
            return [
                each for each in announcements() if each.schema == self._last.schema and each not in self._bystanders
            ]
        return [each for each in announcements() if self._pid in (None, each.pid)]

    def call(self, request: dict[str, Any]) -> dict[str, Any]:
        try:
            link = self._link or self._attach()
            reply = link.ask(request)
        except TimeoutError:
            who = self._link.program if self._link else "The program"
            why = "It answers only between ticks, so it may be at a breakpoint, loading, or stuck."
            return {"error": f"{who} does not answer. {why}", "trouble": "stalled"}
        except OSError:
            self.close()
            what = f"Lost {self._last}: it has ended or crashed." if self._last else "The program has ended."
            return {"error": f"{what} Start it again, and this page will attach to it.", "trouble": "lost"}
        if "kind" in reply and "tick" in reply:
            reply.update(pid=link.program.pid, attachment=self._attachment)
        return reply

    def _attach(self) -> _Link:
        failure: OSError = ConnectionRefusedError()
        for program in self.candidates():
            link = None
            try:
                link = _Link(program)
                if "error" not in link.ask({"call": "status"}):
                    self._link, self._last = link, program
                    self._attachment += 1
                    # Another process that runs beside it, such as the other peer of a game, is not its successor.
                    self._bystanders = {each for each in announcements() if each.pid != program.pid}
                    return link
            except OSError as error:
                if link and isinstance(error, TimeoutError):
                    failure = error
            if link:
                link.close()
        raise failure

    def close(self) -> None:
        if self._link:
            self._link.close()
            self._link = None
