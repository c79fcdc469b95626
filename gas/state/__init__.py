"""A world's state as plain data, for checksums, saves, reloading and replication.

Each field is declared in its engine class (see `gas.engine.core.fields`), and the rest follows:

| Job | Modules |
|---|---|
| Reading the declarations, and generating code | `declarations`, `kinds`, `generate`, `instances` |
| Writing | `encode`, `checksums` |
| Checking and reading | `shapes`, `schema`, `decode`, `decode_instances`, `consistency`, `derive` |
| Carrying state over a patch | `outline`, `migrate`, `task_matching`, `reconcile` |
| Whole jobs | `saves`, `reloading`, `actor_transfer`, `files`, `format_1` |

The modules are imported when they are first used, so a game pays for saving only once it saves.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from gas.state.adjustments import Adjustment
from gas.state.shapes import Plain

_NAMES = {
    "checksum": "checksums",
    "despawned_in_use": "decode",
    "overwrite": "decode",
    "Encoder": "encode",
    "encode_scalars": "encode",
    "encode_world": "encode",
}
_MODULES = ("actor_transfer", "checksums", "decode", "despawned", "files", "reloading", "saves")

if TYPE_CHECKING:
    from gas.state import actor_transfer, checksums, decode, despawned, files, reloading, saves
    from gas.state.checksums import checksum
    from gas.state.decode import despawned_in_use, overwrite
    from gas.state.encode import Encoder, encode_scalars, encode_world
else:

    def __getattr__(name):
        if name in _MODULES:
            return import_module(f"gas.state.{name}")
        if name in _NAMES:
            return getattr(import_module(f"gas.state.{_NAMES[name]}"), name)
        raise AttributeError(f"module 'gas.state' has no attribute {name!r}")


__all__ = [
    "Adjustment",
    "Encoder",
    "Plain",
    "actor_transfer",
    "checksum",
    "checksums",
    "decode",
    "despawned",
    "despawned_in_use",
    "encode_scalars",
    "encode_world",
    "files",
    "overwrite",
    "reloading",
    "saves",
]
