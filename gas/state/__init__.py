"""A world's state as plain data, for checksums, saves, reloading and replication.

Each field is declared in its engine class (see `gas.engine.core.fields`), and the rest follows:

| Job | Modules |
|---|---|
| Reading the declarations, and generating code | `declarations`, `kinds`, `generate`, `instances` |
| Writing | `encode`, `checksums` |
| Checking and reading | `shapes`, `schema`, `decode`, `decode_instances`, `consistency`, `derive` |
| Carrying state over a patch | `outline`, `migrate`, `task_matching`, `reconcile` |
| Whole jobs | `saves`, `reloading`, `actor_transfer`, `files`, `format_1` |
"""

from gas.state.adjustments import Adjustment
from gas.state.checksums import checksum
from gas.state.decode import despawned_in_use, overwrite
from gas.state.encode import Encoder, encode_scalars, encode_world
from gas.state.shapes import Plain

__all__ = [
    "Adjustment",
    "Encoder",
    "Plain",
    "checksum",
    "encode_scalars",
    "encode_world",
    "despawned_in_use",
    "overwrite",
]
