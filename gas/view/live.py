"""Attaching the page to a running world."""

from __future__ import annotations

import threading
import webbrowser
from typing import Self

from gas import limits
from gas.api import World
from gas.api.checks import checked_world
from gas.engine.core.values import whole_number
from gas.engine.listeners.dispatcher import Dispatcher
from gas.engine.tooling import kernel_of
from gas.errors import GasError
from gas.outputs import FilePath, write_text
from gas.view.capture import Capture
from gas.view.feed import Feed
from gas.view.page import PAGE, page
from gas.view.server import Server


class Viewer:
    """The page of a running world. As a context manager it closes."""

    def __init__(self, feed: Feed, port: int) -> None:
        self._feed = feed
        self._server = Server(feed, port)

    @property
    def url(self) -> str:
        """The page's address. Whoever has it on this machine can see the whole world."""
        return self._server.url

    def note(self, text: str) -> None:
        """Mark the present moment with a message."""
        self._feed.capture.note(str(text), "info")

    def save(self, path: FilePath) -> None:
        """Write what is kept of the fight as one page that works offline."""
        write_text(path, page(self._feed), PAGE)

    def close(self) -> None:
        """Stop following the world, and stop serving. Doing so twice does nothing."""
        self._feed.capture.stop()
        self._server.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Viewer at {self.url}>"


def attach(
    world: World,
    *,
    browser: bool = True,
    port: int = 0,
    health: str | None = None,
    fps: float = 60,
    keep: int = limits.VIEW_RECORDS,
) -> Viewer:
    """Show a running world in the browser. It returns at once, and never changes the world.

    `health` is the attribute whose changes are damage and healing. The newest `keep` records can
    be looked back at. With `browser=False` nothing opens, and the address is the viewer's `url`.
    """
    # A client delivers its own records, and its updates are not operations that can be followed.
    if type(kernel_of(checked_world(world)).dispatcher) is not Dispatcher:
        raise GasError("a client's world cannot be viewed; attach the viewer to the server's")
    capture = Capture(world, health, whole_number(keep, "keep", 1))
    try:
        viewer = Viewer(Feed(capture, "Running game", "live", fps), port)
    except BaseException:
        capture.stop()
        raise
    if browser:
        open_browser(viewer.url)
    return viewer


def open_browser(url: str) -> None:
    """On a thread, since some browsers keep the caller waiting until they close."""
    threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
