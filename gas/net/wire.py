"""Messages as MessagePack, with the columns of attribute values compressed."""

from __future__ import annotations

import struct
import zlib
from itertools import accumulate, pairwise
from typing import Final

import msgpack
import msgpack.fallback

from gas import limits
from gas.errors import GasError
from gas.net.protocol import Message

__all__ = ["pack", "unpack"]

_BIG_INTEGER: Final = 1  # A time of more than four centuries does not fit in 64 bits.
_BIG_BYTES: Final = 16
_FLOATS: Final = 2
_IDS: Final = 3
_WORTH_COMPRESSING: Final = 24  # numbers in a column
_ANY_TEXT: Final = "surrogatepass"  # A name from JSON, or a token, may hold half of a pair.
_MOST_NUMBERS: Final = limits.NET_UPDATE_BYTES // 32


def _pack_big(value: int) -> object:
    return msgpack.ExtType(_BIG_INTEGER, value.to_bytes(_BIG_BYTES, "big", signed=True))


def _compressed(code: int, packed: bytes) -> object:
    """Numbers of 8 bytes. Their first bytes are alike, as are their last, so each goes together."""
    deflater = zlib.compressobj(1, wbits=-9, memLevel=2)  # Short blocks suit short runs.
    planes = b"".join([packed[place::8] for place in range(8)])
    return msgpack.ExtType(code, deflater.compress(planes) + deflater.flush())


def _pack_column(names: list[str], ids: list[int], numbers: list[float]) -> list[object]:
    if len(numbers) < _WORTH_COMPRESSING:
        return [names, ids, numbers]
    steps = [later - earlier for earlier, later in pairwise([0, *ids])]
    return [
        names,
        _compressed(_IDS, struct.pack(f">{len(steps)}q", *steps)),
        _compressed(_FLOATS, struct.pack(f">{len(numbers)}d", *numbers)),
    ]


def pack(message: Message) -> bytes:
    """The bytes of a message."""
    if "values" in message:
        message = message | {"values": [_pack_column(*each) for each in message["values"]]}
    data: bytes = msgpack.packb(message, default=_pack_big, unicode_errors=_ANY_TEXT)
    return data


class _Extensions:
    """Reads the extension types of one message, which may inflate to only so many numbers."""

    def __init__(self, most_numbers: int) -> None:
        self._left = most_numbers

    def __call__(self, code: int, data: bytes) -> object:
        if code == _BIG_INTEGER and len(data) == _BIG_BYTES:
            return int.from_bytes(data, "big", signed=True)
        if code not in (_FLOATS, _IDS):
            raise ValueError("an unknown extension type")
        inflater = zlib.decompressobj(-15)
        planes = inflater.decompress(data, 8 * self._left + 1)
        count, extra = divmod(len(planes), 8)
        if extra or not inflater.eof:
            raise ValueError("a column is too long, or cut short")
        self._left -= count
        packed = bytearray(len(planes))
        for place in range(8):
            packed[place::8] = planes[place * count : (place + 1) * count]
        if code == _FLOATS:
            return list(struct.unpack(f">{count}d", packed))
        return list(accumulate(struct.unpack(f">{count}q", packed)))


def unpack(data: bytes | str, from_client: bool = False) -> object:
    """Whatever the bytes hold. The client or connection that receives it checks its shape."""
    # The compiled reader makes room for the length that a list claims, and leaks it on an error.
    read = msgpack.fallback.unpackb if from_client else msgpack.unpackb
    extensions = _Extensions(0 if from_client else _MOST_NUMBERS)
    try:
        message: object = read(data, ext_hook=extensions, unicode_errors=_ANY_TEXT)
    except (ValueError, TypeError, OverflowError, MemoryError, zlib.error, msgpack.UnpackException):
        raise GasError("a message is not MessagePack") from None
    return message
