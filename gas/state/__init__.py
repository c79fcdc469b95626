"""A world's state as plain data."""

from gas.state.encode import checksum, encode_world

__all__ = ["checksum", "encode_world"]
