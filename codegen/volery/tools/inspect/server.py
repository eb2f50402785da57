"""Serves the page on the loopback address, and passes its calls to a source."""

from __future__ import annotations

import json
import secrets
import socketserver
import sys
import threading
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, Protocol

_PAGE = Path(__file__).with_name("page")
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_LONGEST_CALL = 1 << 16
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Source(Protocol):
    """A running program, or snapshots. A call that fails gives `{"error": SENTENCE}`."""

    def call(self, request: dict[str, Any]) -> dict[str, Any]: ...

    def close(self) -> None: ...


class Server(ThreadingHTTPServer):
    """The token is the first part of every path. A cookie would not do: browsers send one to all ports of a host."""

    allow_reuse_address = sys.platform != "win32"  # there it lets another program take the port

    def __init__(self, source: Source, port: int = 0) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.token = secrets.token_urlsafe(24)
        self.address = f"http://127.0.0.1:{self.server_address[1]}/{self.token}/"
        self.files = {file.name: file for file in _PAGE.iterdir() if file.suffix in _MEDIA_TYPES}
        self._source = source
        self._one_at_a_time = threading.Lock()

    def server_bind(self) -> None:
        socketserver.TCPServer.server_bind(self)  # HTTPServer's own asks DNS for a name

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exc_info()[1], ConnectionError):  # a tab that was closed
            super().handle_error(request, client_address)

    def call(self, request: dict[str, Any]) -> dict[str, Any]:
        with self._one_at_a_time:
            return self._source.call(request)


class _Handler(BaseHTTPRequestHandler):
    server: Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    timeout = 60

    def log_message(self, format: str, *args: Any) -> None:
        """Paths hold the token, so none is logged."""

    def do_GET(self) -> None:
        if (name := self._admit()) is None:
            return
        if file := self.server.files.get(name or "index.html"):
            self._send(HTTPStatus.OK, _MEDIA_TYPES[file.suffix], file.read_bytes())
        else:
            self._refuse(HTTPStatus.NOT_FOUND, "There is no such file.")

    def do_POST(self) -> None:
        if (name := self._admit()) is None:
            return
        if name != "api":
            self._refuse(HTTPStatus.NOT_FOUND, "Calls go to `api`.")
        elif (request := self._read_call()) is None:
            self._refuse(HTTPStatus.BAD_REQUEST, f"A call is a JSON object of at most {_LONGEST_CALL} bytes.")
        else:
            self._send(HTTPStatus.OK, "application/json", json.dumps(self.server.call(request)).encode())

    def _admit(self) -> str | None:
        """The path after the token, or None once the request has been refused."""
        host = self.headers.get("Host", "")
        token, slash, name = self.path.removeprefix("/").partition("/")
        # Any port will do, so that a tunnel works. Another name means that a site has pointed its own at us.
        if host.partition(":")[0] not in ("127.0.0.1", "localhost"):
            self._refuse(HTTPStatus.FORBIDDEN, "The inspector answers only as 127.0.0.1 or localhost.")
        elif self.headers.get("Origin", f"http://{host}") != f"http://{host}":
            self._refuse(HTTPStatus.FORBIDDEN, "The inspector answers only its own page.")
        elif not (slash and secrets.compare_digest(token.encode(), self.server.token.encode())):
            self._refuse(HTTPStatus.FORBIDDEN, "Open the whole address that `volery inspect` printed, with its token.")
        else:
            return name
        return None

    def _read_call(self) -> dict[str, Any] | None:
        try:
            length = int(self.headers.get("Content-Length", ""))
            request = json.loads(self.rfile.read(length)) if 0 <= length <= _LONGEST_CALL else None
        except (ValueError, RecursionError):
            return None
        return request if isinstance(request, dict) else None

    def _refuse(self, status: HTTPStatus, reason: str) -> None:
        self._send(status, "text/plain", f"{reason}\n".encode())

    def _send(self, status: HTTPStatus, media_type: str, body: bytes) -> None:
        self.send_response(status)
        self.send_header("Content-Type", f"{media_type}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        if status != HTTPStatus.OK:
            self.send_header("Connection", "close")  # the body of a refused request is left unread
        for name, value in _HEADERS.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)
