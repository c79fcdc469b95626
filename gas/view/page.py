"""Putting the page together as one piece of HTML, which loads no other file."""

from __future__ import annotations

import gzip
import json
from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from string import Template
from typing import Final

from gas.outputs import FileKind
from gas.view.feed import Feed

PAGE: Final = FileKind("a web page", r"(?i)<!doctypehtml|<html", ".html", streams=True)
VIEWER_PAGE: Final = FileKind("a page of `gas view`", r"<!DOCTYPEhtml><!--gasview-->")
"""For a file whose name the user did not choose, which must replace no other page."""

_STATIC: Final = files("gas.view") / "static"


def _static(suffix: str) -> dict[str, str]:
    """The text of each such file, by its name without the suffix."""
    found = (each for each in _STATIC.iterdir() if each.name.endswith(suffix))
    return dict(sorted((each.name.removesuffix(suffix), each.read_text("utf-8")) for each in found))


def _import_map() -> str:
    """Each script under its own name, so that they import one another inside one file."""
    imports = {
        name: f"data:text/javascript;base64,{_base64(text.encode())}"
        for name, text in _static(".js").items()
    }
    return json.dumps({"imports": imports})


def page(feed: Feed | None = None) -> str:
    """With a feed it holds the whole fight. Without one it asks the server that it came from."""
    fight = _base64(gzip.compress(feed.whole().encode(), 6, mtime=0)) if feed else ""
    return Template(_static(".html")["page"]).substitute(
        style="".join(_static(".css").values()),
        imports=_import_map(),
        fight=fight,
        connect="'none'" if feed else "'self'",
        nonce=sha256(fight.encode()).hexdigest(),  # No text inside the fight can know it.
    )


def _base64(data: bytes) -> str:
    return b64encode(data).decode("ascii")
