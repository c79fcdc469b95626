"""The state of one actor."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from gas.errors import printable
from gas.runtime.journal import Mortal

if TYPE_CHECKING:
    from gas.runtime.abilities import Run
    from gas.runtime.audience import Listeners
    from gas.runtime.clocks import Clock
    from gas.runtime.cooldowns import Cooldown
    from gas.runtime.effects import ActiveEffect
    from gas.runtime.grants import Standby
    from gas.runtime.instance import Hooks, Instance
    from gas.runtime.kernel import Kernel
    from gas.runtime.owned_tags import Counts, OwnedTags
    from gas.runtime.rules import ActorRule


class Actor(Mortal):
    """Data only. `AbilitySystemComponent` adds the methods that games call."""

    __slots__ = (
        *("id", "tags", "body", "_sim", "_kind", "_alive", "_serial", "_random", "_clock"),
        *("_turns", "_cells", "_loose", "_effects", "_abilities", "_runs", "_cooldowns"),
        *("_buffer", "_values", "_counts", "_standby", "_hooks", "_heard", "_listeners"),
        "__weakref__",
    )
    LIFE = "_alive"
    LINGERS = True

    id: int
    tags: OwnedTags
    body: Any
    """The game's own object, which the rules never look at."""

    _sim: Kernel
    _kind: ActorRule
    _alive: bool | None  # None on a timeline where it never spawned
    _serial: int  # the last id given to one of its instances
    _random: int | None  # None until the first draw
    _clock: Clock | None  # None while it keeps world time
    _turns: dict[str, int]  # readings of its hand clocks
    _cells: list[Any]  # bases, then channels as (effect, amount, effect, amount, ...)
    _loose: dict[str, int]  # tags added by hand
    _effects: tuple[ActiveEffect, ...]
    _abilities: dict[str, tuple[float, ...]]  # the level of each grant
    _runs: tuple[Run, ...]
    _cooldowns: dict[str, Cooldown]
    _buffer: Any

    # Derived from the above.
    _values: dict[str, float]
    _counts: Counts
    _standby: dict[str, Standby]
    _hooks: Hooks

    # Observers, which are no part of the state.
    _heard: int
    _listeners: Listeners | None

    def containers(self) -> tuple[object, ...]:
        tables = (self._cells, self._values, self._counts, self._loose, self._hooks)
        return (self, *tables, *self._hooks.values())

    def _timers(self) -> Iterator[Instance]:
        """Everything of this actor's that can be due."""
        yield from self._effects
        yield from self._cooldowns.values()
        for run in self._runs:
            yield from run.waits()
        if self._buffer is not None:
            yield from self._buffer.timers()

    def __repr__(self) -> str:
        return f"<{printable(self._kind.name)} #{self.id}>"
