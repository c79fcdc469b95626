"""Generated functions that are compiled after the whole pack has been checked.

That is at the end of loading, unless the pack is very large. A game never runs most of the code
of such a pack, so there each function waits for its first call.
"""

from __future__ import annotations

from threading import RLock
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from attrs import AttrsInstance, fields

from gas.engine.core.rules import Code

if TYPE_CHECKING:
    from gas.engine.formula.code import Unit

C = TypeVar("C")

Holder = AttrsInstance | dict[str, Any]
"""A rule that has generated functions in its fields, or a table of them."""


class Deferred:
    """Stands in for a function. Compiling puts the function itself in each of its holders."""

    __slots__ = ("holders", "_unit", "_name", "_code")

    lock: ClassVar = RLock()  # Worlds on several threads may share one pack.

    def __init__(self, unit: Unit, name: str) -> None:
        self.holders: tuple[Holder, ...] = ()
        self._unit, self._name = unit, name
        self._code: Code | None = None

    def __call__(self, *arguments: object) -> object:
        return (self._code or self.compile())(*arguments)

    def compile(self) -> Code:
        with self.lock:
            code = self._code or self._unit.define(self._unit.written(self._name))
            for holder in self.holders:
                if isinstance(holder, dict):
                    holder.update({key: code for key, each in holder.items() if each is self})
                    continue
                for field in fields(type(holder)):
                    if getattr(holder, field.name, None) is self:
                        setattr(holder, field.name, code)
            self._code = code
        return code


def held_by(holder: Holder, code: C) -> C:
    """Note where a function is about to be kept, in case it is a stand-in."""
    if isinstance(code, Deferred):
        code.holders += (holder,)
    return code
