"""Serving the page to a browser on this machine, and to no other site in that browser."""

from __future__ import annotations

import re
import secrets
import socketserver
import sys
import threading
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from typing import Final

from gas.errors import GasError, shown
from gas.view.feed import Feed
from gas.view.page import page

_ADDRESS: Final = "127.0.0.1"
_QUESTION: Final = re.compile(r"(steps|why)/([0-9]{1,15})(?:/([0-9]{1,15}))?")
_HEADERS: Final = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class Server(socketserver.ThreadingTCPServer):
    """It answers on threads of its own, and only below a path that cannot be guessed."""

    daemon_threads = True
    allow_reuse_address = sys.platform != "win32"  # There it would let two servers share a port.

    def __init__(self, feed: Feed, port: int = 0) -> None:
        if type(port) is not int or not 0 <= port < 2**16:
            raise GasError(f"a port is a whole number from 0 to 65535, not {shown(port)}")
        try:
            super().__init__((_ADDRESS, port), _Handler)
        except OSError as error:
            raise GasError(f"cannot listen on port {port}: {error.strerror}") from None
        self.feed, self.secret = feed, secrets.token_urlsafe(16)
        self.port: int = self.socket.getsockname()[1]
        self.url = f"http://{_ADDRESS}:{self.port}/{self.secret}/"
        threading.Thread(
            target=self.serve_forever, args=(0.1,), name="gas view", daemon=True
        ).start()

    def close(self) -> None:
        self.shutdown()
        self.server_close()

    def handle_error(self, request: object, client_address: object) -> None:
        if not isinstance(sys.exception(), OSError):  # A tab may close at any moment.
            sys.excepthook(*sys.exc_info())


class _Handler(BaseHTTPRequestHandler):
    server: Server
    timeout = 10

    def do_GET(self) -> None:
        secret, slash, question = self.path.removeprefix("/").partition("/")
        # Another site can point its own name at this machine, but cannot fake the Host header.
        is_local = self.headers.get("Host", "").rsplit(":", 1)[0] in (_ADDRESS, "localhost")
        knows_secret = secrets.compare_digest(secret.encode(), self.server.secret.encode())
        if not (is_local and knows_secret and slash):
            self._send(HTTPStatus.FORBIDDEN, "text/plain", "Open the whole address that gas gave.")
        elif not question:
            self._send(HTTPStatus.OK, "text/html", page())
        elif (answer := self._answer(question)) is not None:
            self._send(HTTPStatus.OK, "application/json", answer)
        else:
            self._send(HTTPStatus.NOT_FOUND, "text/plain", "There is no such page.")

    def _answer(self, question: str) -> str | None:
        feed, match = self.server.feed, _QUESTION.fullmatch(question)
        if not match:
            return feed.pin() if question == "pin" else None
        if match[1] == "steps":
            return feed.update(int(match[2]))
        return feed.why(int(match[2]), None if match[3] is None else int(match[3]))

    def _send(self, status: HTTPStatus, kind: str, text: str) -> None:
        body = text.encode()
        self.send_response(status)
        own = {"Content-Type": f"{kind}; charset=utf-8", "Content-Length": str(len(body))}
        for name, value in (_HEADERS | own).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """The game's terminal is not ours to write to."""
