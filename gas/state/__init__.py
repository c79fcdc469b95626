"""A world's state as plain data, for checksums, saves, reloading and replication."""

from gas.state.adjustments import Adjustment
from gas.state.checksums import checksum
from gas.state.decode import despawned_in_use, overwrite
from gas.state.encode import Encoder, Plain, encode_scalars, encode_world
from gas.state.outline import fingerprint

__all__ = [
    "Adjustment",
    "Encoder",
    "Plain",
    "checksum",
    "encode_scalars",
    "encode_world",
    "despawned_in_use",
    "overwrite",
    "fingerprint",
]
