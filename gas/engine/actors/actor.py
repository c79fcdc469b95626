"""The state of one actor."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from gas.engine.core.journal import Transient
from gas.errors import printable

if TYPE_CHECKING:
    from gas.engine.abilities.activation import Run
    from gas.engine.abilities.cooldowns import Cooldown
    from gas.engine.abilities.grants import Standby
    from gas.engine.actors.owned_tags import Counts, OwnedTags
    from gas.engine.actors.rules import ActorRule
    from gas.engine.core.instance import Hooks, Instance
    from gas.engine.core.kernel import Kernel
    from gas.engine.effects.active_effect import ActiveEffect
    from gas.engine.listeners.dispatcher import Listeners
    from gas.engine.time.clocks import Clock


class Actor(Transient):
    """Data only. `AbilitySystemComponent` adds the methods that games call."""

    __slots__ = (
        *("id", "tags", "body", "_kernel", "_kind", "_alive", "_serial", "_random", "_clock"),
        *("_turns", "_cells", "_loose", "_effects", "_abilities", "_runs", "_cooldowns"),
        *(
            "_buffer",
            "_values",
            "_counts",
            "_standby",
            "_hooks",
            "_subscribed_topics",
            "_listeners",
        ),
        "__weakref__",
    )
    LIFE_FIELD = "_alive"
    USABLE_AFTER_END = True

    id: int
    tags: OwnedTags
    body: Any
    """The game's own object, which the rules never look at."""

    _kernel: Kernel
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
    _subscribed_topics: int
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
