"""Messages as JSON, for a web page or any other client that would rather not read MessagePack."""

from __future__ import annotations

import json
from typing import Final

from gas.errors import GasError
from gas.net.protocol import Message

__all__ = ["pack", "unpack"]

SUBPROTOCOL: Final = "gas.json"
"""The WebSocket subprotocol by which a client asks for this format."""


def pack(message: Message) -> str:
    """The text of a message."""
    return json.dumps(message, separators=(",", ":"))


def unpack(data: bytes | str) -> object:
    """Whatever the text holds. The client or connection that receives it checks its shape."""
    try:
        message: object = json.loads(data)
    except (ValueError, RecursionError):
        raise GasError("a message is not JSON") from None
    return message
