"""The methods of an actor that deal with its attributes."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING

from gas.api import calls
from gas.engine.actors.actor import Actor
from gas.engine.attributes.channels import value_for
from gas.engine.core.values import (
    living,
    number,
    tag_container,
)
from gas.errors import GasError, shown, unknown

if TYPE_CHECKING:
    pass


class AttributeMethods(Actor):
    __slots__ = ()

    def __getitem__(self, name: str) -> float:
        try:
            return self._values[name]
        except (KeyError, TypeError):
            raise GasError(f"{self}: {unknown('attribute', name, self._values)}") from None

    __iter__ = None  # Without this, `for` would ask `__getitem__` for 0, 1, 2...

    def __contains__(self, name: object) -> bool:
        raise GasError(f"ask whether {shown(name)} is in the actor's `.tags` or `.attributes`")

    @property
    def attributes(self) -> Mapping[str, float]:
        """Every current value, as a live, read-only view."""
        return MappingProxyType(self._values)

    def base(self, name: str) -> float:
        """An attribute's value before lasting modifiers."""
        base: float = self._kind.layout.attributes.named(name).base(self)
        return base

    def set_base(self, name: str, value: float) -> None:
        """Write an attribute's base, within its bounds. Triggers hear it as any other write."""
        attribute = self._kind.layout.attributes.named(name)
        self._kernel.operate(calls.set_base, living(self), attribute, number(value, name))

    def value(self, name: str, tags: Iterable[str] = ()) -> float:
        """An attribute as it reads for these tags, counting the modifiers that are `for` them."""
        self._kind.layout.attributes.named(name)
        return value_for(self, name, tag_container(self._kernel, tags), None)
