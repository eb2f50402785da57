"""The Language Server Protocol's framing, addresses and positions."""

from __future__ import annotations

import json
import os
import re
import sys
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from typing import Any, BinaryIO
from urllib.parse import unquote, urlsplit

Json = dict[str, Any]

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
METHOD_NOT_FOUND = -32601
INVALID_PARAMS = -32602
SERVER_NOT_INITIALIZED = -32002

_MAX_MESSAGE_BYTES = 128 << 20


class Connection:
    """Reads ahead on a thread, so that the server can tell when more edits are waiting."""

    def __init__(self, incoming: BinaryIO, outgoing: BinaryIO) -> None:
        self._incoming = incoming
        self._outgoing = outgoing
        self._messages: SimpleQueue[Json | ValueError | None] = SimpleQueue()
        Thread(target=self._read_all, daemon=True).start()

    def is_idle(self) -> bool:
        return self._messages.empty()

    def receive(self) -> Json | None:
        """None once the client has gone, or has said `exit`."""
        while isinstance(message := self._messages.get(), ValueError):
            self.refuse(None, PARSE_ERROR, str(message))
        return message

    def send(self, **message: object) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self._outgoing.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self._outgoing.flush()

    def refuse(self, request: object, code: int, reason: str) -> None:
        self.send(id=request, error={"code": code, "message": reason})

    def _read_all(self) -> None:
        try:
            while (body := self._read_body()) is not None:
                try:
                    message = json.loads(body)
                except (ValueError, RecursionError):
                    message = None
                if not isinstance(message, dict):
                    self._messages.put(ValueError("a message must be a JSON object"))
                elif message.get("method") == "exit":
                    return
                else:
                    self._messages.put(message)
        except ValueError as error:
            self._messages.put(error)
        finally:
            self._messages.put(None)

    def _read_body(self) -> bytes | None:
        length = -1
        while (line := self._incoming.readline(1024)).strip():
            name, _, value = line.partition(b":")
            if name.lower() == b"content-length" and value.strip().isdigit():
                length = int(value)
        if not line:
            return None
        if not 0 <= length <= _MAX_MESSAGE_BYTES:
            raise ValueError("a message needs a Content-Length of at most 128 MiB")
        return self._incoming.read(length)


def path_of(uri: str) -> str:
    """The real path. A buffer that is not a file gets one that no file has."""
    parts = urlsplit(uri)
    if parts.scheme != "file":
        return os.path.realpath(os.path.join(os.sep, "dev", "null", uri.replace("/", "_")))
    path = unquote(parts.path, errors="surrogateescape")
    if sys.platform == "win32":
        is_remote = parts.netloc not in ("", "localhost")
        path = f"//{unquote(parts.netloc)}{path}" if is_remote else re.sub(r"^/(?=[A-Za-z]:)", "", path)
    return os.path.realpath(path)


def uri_of(path: str) -> str:
    return Path(path).absolute().as_uri()


def to_units(line: str, characters: int) -> int:
    """The protocol counts UTF-16 units, where the compiler counts characters."""
    return characters + sum(letter > "\uffff" for letter in line[:characters])


def to_characters(line: str, units: int) -> int:
    for count, letter in enumerate(line):
        if units <= 0:
            return count
        units -= 1 + (letter > "\uffff")
    return len(line)
