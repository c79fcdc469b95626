"""An actor's attributes as they are replicated: current values, and the bases that differ."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from operator import itemgetter

from attrs import define

from gas.engine.actors.actor import Actor
from gas.engine.attributes.channels import value_for
from gas.engine.core.journal import put, put_item
from gas.engine.core.kernel import Kernel

Numbers = dict[str, float]


class AttributeReader:
    """Reads the attributes that `shows` accepts, from actors that have the same ones as `like`."""

    def __init__(self, like: Actor, shows: Callable[[str], bool]) -> None:
        rules = [each for each in like._kind.layout.attributes.values() if shows(each.name)]
        self._names = [each.name for each in rules]
        self._slots = {each.name: each.slot for each in rules if each.writable}
        if self._slots:
            self._bases, self._currents = itemgetter(*self._slots.values()), itemgetter(
                *self._slots
            )

    def read(self, actor: Actor) -> tuple[Numbers, Numbers]:
        values, cells, bases = actor._values, actor._cells, {}
        if self._slots and self._bases(cells) != self._currents(values):
            slots = self._slots.items()
            bases = {name: cells[slot] for name, slot in slots if cells[slot] != values[name]}
        if len(self._names) == len(values):
            return values.copy(), bases
        return {name: values[name] for name in self._names}, bases


@define(eq=False)
class Holds:
    """`held` are the attributes that a client leaves as the server gave them.

    Those that are `unsure` join them once a timer writes them for a source that it does not own.
    """

    kernel: Kernel
    owns: Callable[[Actor], bool]
    held: frozenset[str] = frozenset()
    unsure: frozenset[str] = frozenset()

    def allows(self, name: str) -> bool:
        timer = self.kernel.firing
        if timer and name in self.unsure and not self.owns(getattr(timer, "source", timer.owner)):
            put(self.kernel.log, self, "held", self.held | {name})
        return name not in self.held


class HeldValues(dict[str, float]):
    """A client's table of current values. It ignores writes to those that rest on secrets."""

    __slots__ = ("holds",)

    def __init__(self, values: Mapping[str, float], holds: Holds) -> None:
        super().__init__(values)
        self.holds = holds

    def __setitem__(self, name: str, value: float) -> None:
        if self.get(name) != value and self.holds.allows(name):
            super().__setitem__(name, value)


def write_values(actor: Actor, values: Mapping[str, float], bases: Mapping[str, float]) -> None:
    """Within an operation, set current values and their bases, and work nothing out from them."""
    log, cells, attributes = actor._kernel.log, actor._cells, actor._kind.layout.attributes
    for name, value in values.items():
        attribute = attributes.named(name)
        put_item(log, actor._values, name, float(value))
        if attribute.writable and name not in bases:
            log.append((cells, attribute.slot, cells[attribute.slot]))
            cells[attribute.slot] = float(value)


def unexplained(actor: Actor) -> list[str]:
    """The attributes whose values are not what the actor's bases and effects come to."""
    names = []
    for name, attribute in actor._kind.layout.attributes.items():
        try:
            worked_out = value_for(actor, name, actor._kernel.rules.no_tags, attribute.base(actor))
        except Exception:  # A formula may fail on the blank that stands for a secret.
            worked_out = None
        if worked_out != actor._values[name]:
            names.append(name)
    return names
