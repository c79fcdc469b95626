"""The files that the page needs. In a real game they would go on any static web host."""

import importlib
import io
import json
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import gas

HERE = Path(__file__).parent
PYODIDE = HERE / "node_modules/pyodide"
# All that a client imports besides the standard library. They are pure Python.
MODULES = ("gas", "attr", "attrs", "cattrs", "typing_extensions", "webencodings")
TYPES = {".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm"}


def python_zip() -> bytes:
    """The page's Python, and the very library that the server runs."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(HERE / "player.py", "player.py")
        for name in MODULES:
            path = Path(importlib.import_module(name).__file__)
            root = path.parent if path.name == "__init__.py" else path
            for each in root.rglob("*.py") if root.is_dir() else [root]:
                archive.write(each, each.relative_to(root.parent))
    return buffer.getvalue()


class Site(ThreadingHTTPServer):
    """It listens on this machine only, and serves nothing but `files`."""

    def __init__(self, port: int) -> None:
        if not PYODIDE.is_dir():
            raise gas.GasError(f"Pyodide is not installed. Run: npm ci --prefix {HERE}")
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except (OSError, OverflowError) as error:
            raise gas.GasError(f"cannot listen on port {port}: {error}") from None
        self.origins = [f"http://{host}:{self.server_port}" for host in ("127.0.0.1", "localhost")]
        self.files = {f"/pyodide/{each.name}": each.read_bytes() for each in PYODIDE.iterdir()}
        self.files |= {f"/{name}": (HERE / name).read_bytes() for name in ("index.html", "page.js")}
        self.files["/python.zip"] = python_zip()

    def publish(self, url: str, content: gas.Content) -> None:
        """Start serving, with the address of the game's server and its rules."""
        self.files["/game.json"] = json.dumps({"url": url, "rules": content.to_data()}).encode()
        threading.Thread(target=self.serve_forever, daemon=True).start()


class _Handler(BaseHTTPRequestHandler):
    server: Site

    def do_GET(self) -> None:
        path = "/index.html" if self.path == "/" else self.path
        if path not in self.server.files:
            return self.send_error(404)
        self.send_response(200)
        self.send_header("Content-Type", TYPES.get(Path(path).suffix, "application/octet-stream"))
        self.end_headers()
        self.wfile.write(self.server.files[path])

    def log_message(self, *arguments: object) -> None:
        pass
