"""The process that builds beside the game. runtime/host/host.c describes the packets."""

from __future__ import annotations

import filecmp
import os
import re
import select
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from .project import Failure, Project, Stamps, stamps_of

_POLL_SECONDS = 0.05
_PATIENCE_SECONDS = 3
_PACKET_SIZE = 8191
# Its progress, and of a failed step the outputs and the command.
_NINJA_LINES = re.compile(r"^(\[\d+/\d+\] |ninja: (Entering|no work|build stopped)|FAILED: .*\n).*\n", re.MULTILINE)


def start(project: Project, wrapper: list[str], arguments: list[str]) -> NoReturn:
    """This process becomes the game, so signals and the exit status are the game's own. The watcher ends with it."""
    stamps = stamps_of(project)
    if subprocess.run(project.command, stdout=sys.stderr, check=False).returncode:
        raise Failure("the first build failed; mend it and start again")
    ours, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    if os.fork() == 0:
        theirs.close()
        os.setsid()  # Ctrl-C is for the game, or for its debugger
        _Watcher(project, ours).run(stamps)
        sys.exit(0)
    theirs.set_inheritable(True)
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    command = [*wrapper, str(project.host), str(theirs.fileno()), project.name, *arguments]
    try:
        os.execvp(command[0], command)
    except OSError as error:
        raise Failure(f"cannot run {command[0]}: {error.strerror}") from None


def _say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


class _Watcher:
    def __init__(self, project: Project, game: socket.socket) -> None:
        self._project = project
        self._game = game
        self._copies: list[Path] = []
        self._offered: float | None = None  # when the last build was, until it is known whether the game took it

    def run(self, built: Stamps) -> None:
        try:
            with suppress(ConnectionError):  # the game has ended
                self._copy()
                while True:
                    self._wait()
                    self._tell_of_a_build_not_taken()
                    if stamps_of(self._project) != built:
                        built = self._build_the_last_save()
        finally:
            for copy in self._copies:
                copy.unlink(missing_ok=True)

    def _wait(self) -> None:
        if select.select([self._game], [], [], _POLL_SECONDS)[0]:
            if not self._game.recv(1):
                raise ConnectionError
            self._send(b"N", bytes(self._copies[-1]))

    def _tell_of_a_build_not_taken(self) -> None:
        import fcntl  # Windows has neither
        import termios

        if self._offered is None or time.monotonic() < self._offered + _PATIENCE_SECONDS:
            return
        self._offered = None
        if any(fcntl.ioctl(self._game, termios.TIOCOUTQ, bytes(4))):  # the count of bytes that it has yet to read
            _say("volery live: the build waits, since the game has not called vy_live_reload.")
            _say("Unless the game is paused or at a breakpoint, its loop lacks that call; see docs/live-reload.md.")

    def _send(self, kind: bytes, text: bytes) -> None:
        self._game.send((kind + text)[:_PACKET_SIZE])

    def _copy(self) -> bytes:
        """A new name makes dlopen load it afresh, and the linker never writes to it. $ORIGIN stays the same."""
        module = self._project.module
        self._copies.append(module.with_name(f"{module.stem}.{os.getpid()}-{len(self._copies)}.so"))
        shutil.copy(module, self._copies[-1])
        return bytes(self._copies[-1])

    def _build_the_last_save(self) -> Stamps:
        _say("volery live: building")
        self._offered = None
        while True:
            before = stamps_of(self._project)
            succeeded, output = self._build()
            after = stamps_of(self._project)
            saved = [path for path in before.keys() | after.keys() if before.get(path) != after.get(path)]
            saved = [path for path in saved if not path.endswith(".json")]
            if not saved:
                break
            # An output that was written after the save may yet be of the text before it, and Ninja would call it fresh.
            for path in saved:
                with suppress(OSError):
                    os.utime(path)
        if output:
            _say(output)
        if succeeded:
            same = filecmp.cmp(self._project.module, self._copies[-1], shallow=False)
            filecmp.clear_cache()
            self._send(b"S" if same else b"N", self._copy())
            self._offered = time.monotonic()
        else:
            _say("volery live: the build failed; the game runs on as it was")
            first_error = re.search(r"^.*\berror\b", output, re.MULTILINE | re.IGNORECASE)
            self._send(b"F", (output[first_error.start() if first_error else 0 :] or "the build failed").encode())
        return before

    def _build(self) -> tuple[bool, str]:
        with tempfile.TemporaryFile("w+", errors="replace") as log:
            environment = {**os.environ, "NINJA_STATUS": "[%f/%t] ", "CLICOLOR_FORCE": "0"}
            with subprocess.Popen(
                self._project.command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, env=environment
            ) as ninja:
                try:
                    while ninja.poll() is None:
                        self._wait()
                finally:
                    ninja.terminate()  # it stops its compilers
            log.seek(0)
            return ninja.returncode == 0, _NINJA_LINES.sub("", log.read()).strip("\n")
