"""The methods of an actor that deal with its attributes."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from types import MappingProxyType

from gas.api import calls
from gas.engine.actors.actor import Actor
from gas.engine.actors.attribute_sets import change_sets
from gas.engine.attributes.channels import value_for
from gas.engine.core.values import (
    living,
    number,
    tag_container,
)
from gas.errors import GasError, shown, unknown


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
        return self._kind.layout.attributes.named(name).base(self)

    def set_base(self, name: str, value: float) -> None:
        """Write an attribute's base, within its bounds. Triggers hear it as any other write."""
        attribute = self._kind.layout.attributes.named(name)
        self._kernel.operate(calls.set_base, living(self), attribute, number(value, name))

    def value(self, name: str, tags: Iterable[str] = (), base: float | None = None) -> float:
        """An attribute as it reads for these tags, counting the modifiers that are `for` them.

        With `base`, the modifiers and bounds are applied to that number instead of its own base.
        """
        self._kind.layout.attributes.named(name)
        given = None if base is None else number(base, "the base")
        return value_for(self, name, tag_container(self._kernel, tags), given)

    @property
    def attribute_sets(self) -> tuple[str, ...]:
        """The names of the attribute sets that it has now, in alphabetical order."""
        return tuple(sorted(self._kind.sets))

    def add_attribute_set(self, name: str) -> bool:
        """Give it a set's attributes, at their initial values. False if it has the set already."""
        self._kernel.rules.attribute_sets.named(name)
        return self._kernel.operate(change_sets, living(self), name, True)

    def remove_attribute_set(self, name: str) -> bool:
        """Take a set's attributes away. False if it lacks the set. Their modifiers wait."""
        self._kernel.rules.attribute_sets.named(name)
        return self._kernel.operate(change_sets, living(self), name, False)
