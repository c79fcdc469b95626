"""Messages as MessagePack."""

from __future__ import annotations

from typing import Any, Final

import msgpack
import msgpack.fallback

from gas.errors import GasError
from gas.net.protocol import Message

_BIG_INTEGER: Final = 1  # A time of more than four centuries does not fit in 64 bits.
_BIG_BYTES: Final = 16
_ANY_TEXT: Final = "surrogatepass"  # A name from JSON, or a token, may hold half of a pair.


def _pack_big(value: int) -> Any:
    return msgpack.ExtType(_BIG_INTEGER, value.to_bytes(_BIG_BYTES, "big", signed=True))


def _unpack_big(code: int, data: bytes) -> int:
    if code != _BIG_INTEGER or len(data) != _BIG_BYTES:
        raise ValueError("an unknown extension type")
    return int.from_bytes(data, "big", signed=True)


def pack(message: Message) -> bytes:
    """The bytes of a message."""
    data: bytes = msgpack.packb(message, default=_pack_big, unicode_errors=_ANY_TEXT)
    return data


def unpack(data: bytes | str, from_client: bool = False) -> Any:
    """Whatever the bytes hold. The client or connection that receives it checks its shape."""
    # The compiled reader makes room for the length that a list claims, and leaks it on an error.
    read = msgpack.fallback.unpackb if from_client else msgpack.unpackb
    try:
        return read(data, ext_hook=_unpack_big, unicode_errors=_ANY_TEXT)
    except (ValueError, TypeError, OverflowError, MemoryError, msgpack.UnpackException):
        raise GasError("a message is not MessagePack") from None
