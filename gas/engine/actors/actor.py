"""The state of one actor."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated, Any

from gas import limits
from gas.engine.core.fields import (
    AbilityName,
    AttributeName,
    Between,
    Cells,
    ClockName,
    Count,
    Id,
    Length,
    NameIn,
    Tag,
    derived,
    saved,
    stateful,
)
from gas.engine.core.journal import EMPTY, Transient
from gas.errors import printable

if TYPE_CHECKING:
    from gas.engine.abilities.activation import Run
    from gas.engine.abilities.cooldowns import Cooldown
    from gas.engine.abilities.grants import Standby
    from gas.engine.actions.buffer import Buffer
    from gas.engine.actors.owned_tags import Counts, OwnedTags
    from gas.engine.actors.remains import FrozenEffect
    from gas.engine.actors.rules import ActorRule
    from gas.engine.attributes.channels import FormulaWatcher
    from gas.engine.core.instance import Hooks, Instance
    from gas.engine.core.kernel import Kernel
    from gas.engine.effects.active_effect import ActiveEffect
    from gas.engine.listeners.subscriptions import Listeners
    from gas.engine.priorities.agent import Agent
    from gas.engine.time.clocks import Clock


SetName = Annotated[str, NameIn("attribute_sets")]


@stateful(weakref=True)
class Actor(Transient):
    """Data only. `AbilitySystemComponent` adds the methods that games call."""

    LIFE_FIELD = "_alive"
    USABLE_AFTER_END = True

    id: Id = saved(visible_to="everyone")
    tags: OwnedTags = derived()
    body: Any = derived()
    """The game's own object, which the rules never look at."""

    _kernel: Kernel = derived()
    _kind: ActorRule = saved(visible_to="everyone")
    # None on a timeline where it never spawned.
    _alive: bool | None = saved(visible_to="everyone")
    # The last id given to one of its instances.
    _serial: Count = saved(0, visible_to="everyone")
    # None until the first draw.
    _random: Annotated[int, Between(0, 2**64 - 1)] | None = saved(None)
    # None while it keeps world time.
    _clock: Clock | None = saved(None, visible_to="everyone")
    # The readings of its hand clocks.
    _turns: dict[ClockName, Length] = saved(EMPTY, visible_to="everyone")
    # The attribute sets that have been added (True) or removed (False) since it spawned.
    _set_changes: dict[SetName, bool] = saved(EMPTY, visible_to="everyone")
    # Bases and channels, in the places that its layout gives them.
    _cells: Cells = saved(key="bases", visible_to="everyone")
    _values: dict[AttributeName, float] = saved(visible_to="everyone")
    _counts: Counts = saved(key="tags", visible_to="everyone")
    # Tags added by hand.
    _loose: dict[Tag, Id] = saved(EMPTY, visible_to="everyone")
    # The level of each grant.
    _abilities: dict[AbilityName, tuple[float, ...]] = saved(EMPTY, visible_to="owner")
    # When each ability was granted, counted from its spawning. Those it spawned with are left out.
    _grant_order: dict[AbilityName, Count] = saved(EMPTY, visible_to="owner")
    _grants_made: Count = saved(0, visible_to="owner")
    _watcher: FormulaWatcher | None = saved(None, visible_to="everyone")
    _standby: dict[AbilityName, Standby] = saved(EMPTY, visible_to="owner")
    _effects: Sequence[ActiveEffect] = saved((), visible_to="everyone", most=limits.ACTOR_EFFECTS)
    _runs: tuple[Run, ...] = saved((), visible_to="everyone", most=limits.ACTOR_RUNS)
    _cooldowns: dict[str, Cooldown] = saved(EMPTY, visible_to="owner")
    _buffer: Buffer | None = saved(None, visible_to="owner")
    _agent: Agent | None = saved(None)
    # Its effects as they were when it despawned.
    _remains: tuple[FrozenEffect, ...] = saved((), most=limits.ACTOR_EFFECTS)

    _hooks: Hooks = derived()
    _subscribed_topics: int = derived()
    _listeners: Listeners | None = derived()

    def containers(self) -> tuple[object, ...]:
        tables = (self._cells, self._values, self._counts, self._loose, self._hooks)
        granted = () if self._abilities is self._kind.abilities else (self._abilities,)
        grants = (*granted, self._standby, self._grant_order)
        return (self, *tables, *grants, *self._hooks.values())

    def _timers(self) -> Iterator[Instance]:
        """Everything of this actor's that can be due."""
        yield from self._effects
        yield from self._cooldowns.values()
        for run in self._runs:
            yield from run.waits()
        if self._buffer is not None:
            yield from self._buffer.timers()
        if self._agent is not None:
            yield self._agent

    def __repr__(self) -> str:
        return f"<{printable(self._kind.name)} #{self.id}>"
