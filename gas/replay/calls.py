"""Writing an operation into a replay and making it again, as its declaration says."""

from __future__ import annotations

from functools import cache

from gas.engine.core.observer import Action
from gas.engine.core.operations import BY_ACTION, Compound
from gas.engine.tooling import OPERATIONS, Kernel, Operation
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


class Recogniser:
    """Finds the declaration of what a kernel is about to run."""

    def __init__(self, kernel: Kernel) -> None:
        self._kernel = kernel
        self._compiled: dict[Action, tuple[str, object]] = {}  # with the effect whose code it is

    def recognise(self, action: Action, arguments: Arguments) -> tuple[str, Arguments] | None:
        """The operation's name and its declared arguments, or None if it has no declaration."""
        if action in BY_ACTION:
            return BY_ACTION[action].name, arguments
        if action not in self._compiled:  # The rules are new.
            self._compiled = {
                getattr(effect, each.compiled_as): (each.name, effect)
                for each in OPERATIONS.values()
                if each.compiled_as
                for effect in self._kernel.rules.effects.values()
            }
        if action not in self._compiled:
            return None
        name, effect = self._compiled[action]
        return name, (effect, *arguments)
