"""The game's own messages: plain data, of limited size and depth."""

from __future__ import annotations

import math

from gas import limits
from gas.errors import GasError, shown

_VALUE_BYTES = 8


def checked_copy(data: object, most_bytes: int) -> object:
    """A copy that any transport can carry, with lists for tuples. Bad data raises `GasError`."""
    left = most_bytes

    def copy(value: object, depth: int) -> object:
        nonlocal left
        left -= _VALUE_BYTES
        if isinstance(value, str):
            left -= len(value.encode(errors="surrogatepass"))
        if left < 0:
            raise GasError(f"a message may hold at most {most_bytes:,} bytes")
        if value is None or isinstance(value, bool):
            return value
        if isinstance(value, str):
            return str.__str__(value)
        if isinstance(value, float) and math.isfinite(value):
            return float(value)
        if isinstance(value, int) and -(2**63) <= value < 2**63:
            return int(value)
        if not isinstance(value, list | tuple | dict):
            raise GasError(
                "a message may hold only None, booleans, text, finite numbers of 64 bits, "
                f"lists and dicts, not {shown(value)}"
            )
        if depth == limits.NET_DATA_DEPTH:
            raise GasError(f"a message may nest at most {limits.NET_DATA_DEPTH} deep")
        if not isinstance(value, dict):
            return [copy(item, depth + 1) for item in value]
        for key in value:
            if not isinstance(key, str):
                raise GasError(f"the keys in a message must be text, not {shown(key)}")
        return {copy(key, depth): copy(item, depth + 1) for key, item in value.items()}

    return copy(data, 0)
