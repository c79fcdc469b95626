"""Writing an operation into a replay and making it again, as its declaration says."""

from __future__ import annotations

from functools import cache

from gas.engine.core.operations import Compound
from gas.engine.tooling import OPERATIONS, Operation
from gas.replay.arguments import Reader, codec_of
from gas.state import Encoder, Plain, actor_transfer, reloading  # noqa: F401 (their operations)
from gas.state.shapes import table

Arguments = tuple[object, ...]


class Call:
    def __init__(self, operation: Operation) -> None:
        self._action = operation.action
        self._codecs = {name: codec_of(kind) for name, kind in operation.arguments.items()}
        self._shape = table(
            **{name: each.shape for name, each in self._codecs.items() if each.shape}
        )

        # An optional argument may be newer than a replay.
        self._absent = dict.fromkeys(
            name
            for name, kind in operation.arguments.items()
            if isinstance(kind, Compound) and kind.form == "optional"
        )

    def shape(self, plain: object) -> None:
        self._shape(self._absent | plain if isinstance(plain, dict) else plain)

    def write(self, encoder: Encoder, values: Arguments) -> Plain:
        pairs = zip(self._codecs.items(), values, strict=True)
        return {name: each.write(encoder, value) for (name, each), value in pairs if each.shape}

    def make(self, reader: Reader, plain: Plain) -> None:
        values = [each.read(reader, plain.get(name)) for name, each in self._codecs.items()]
        reader.kernel.operate(self._action, *values)


@cache
def call_named(name: str) -> Call:
    return Call(OPERATIONS[name])
