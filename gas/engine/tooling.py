"""The one door through which tools reach the engine: replays, servers, simulations and the like.

The engine keeps its state in fields that start with an underscore, so that a game does not see them
on its actors. A tool reads them through these functions, and never writes what they return.

The kernel's public methods do the rest:

| To | Use |
|---|---|
| Follow calls, timers, records and host answers | `kernel.observe(observer)` |
| Hear records by topic | `kernel.dispatcher.listen(actor or None, topics, function)` |
| Work something out and change nothing | `kernel.probe`, `kernel.probe_with` |
| Change the world | `kernel.operate`, with an action from `OPERATIONS` |
| Let time pass | `kernel.advance`, `kernel.schedule.soonest()` |
| Keep a field of your own that a restore takes back | `kernel.history.put` |
| Refuse to run inside a listener, batch or preview | `kernel.require_rest`, `require_real` |
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Protocol

from gas.engine.actors.actor import Actor as Actor
from gas.engine.actors.rules import ActorRule
from gas.engine.core.dice import Dice as Dice
from gas.engine.core.journal import Entry
from gas.engine.core.kernel import Kernel as Kernel
from gas.engine.core.observer import Halt as Halt
from gas.engine.core.observer import Observer as Observer
from gas.engine.core.operations import OPERATIONS as OPERATIONS
from gas.engine.core.operations import Operation as Operation
from gas.engine.core.pack_rules import Rules as Rules
from gas.engine.core.snapshots import Snapshot

if TYPE_CHECKING:
    from gas.engine.abilities.activation import Run
    from gas.engine.abilities.cooldowns import Cooldown
    from gas.engine.actions.buffer import Buffer
    from gas.engine.effects.active_effect import ActiveEffect
    from gas.engine.priorities.agent import Agent


class _InWorld(Protocol):
    _kernel: Kernel


class _Compiled(Protocol):
    @property
    def _rules(self) -> Rules:
        ...


def kernel_of(subject: _InWorld) -> Kernel:
    """The kernel of a world, or of the world that an actor is in."""
    return subject._kernel


def rules_of(content: _Compiled) -> Rules:
    """The compiled rules of a `Content`."""
    return content._rules


def is_resimulating(kernel: Kernel) -> bool:
    return kernel.rollbacks is not None and kernel.rollbacks.withheld is not None


def kind_of(actor: Actor) -> ActorRule:
    return actor._kind


def is_alive(actor: Actor) -> bool:
    return bool(actor._alive)


def was_undone(actor: Actor) -> bool:
    """Whether a restore or an error has taken back the actor's spawning."""
    return getattr(actor, "_alive", True) is None  # One that is about to spawn has no fields yet.


def topics_of(actor: Actor) -> int:
    """The topics in which records about the actor are made."""
    return actor._subscribed_topics


def values_of(actor: Actor) -> Mapping[str, float]:
    """The current value of each attribute."""
    return actor._values


def tag_counts_of(actor: Actor) -> Mapping[str, int]:
    """The count of each tag, with its parents."""
    return actor._counts


def loose_tags_of(actor: Actor) -> Mapping[str, int]:
    """The count of each tag that was added by hand."""
    return actor._loose


def effects_of(actor: Actor) -> Sequence[ActiveEffect]:
    return actor._effects


def runs_of(actor: Actor) -> tuple[Run, ...]:
    return actor._runs


def cooldowns_of(actor: Actor) -> Mapping[str, Cooldown]:
    return actor._cooldowns


def buffer_of(actor: Actor) -> Buffer | None:
    """None until the actor's first press."""
    buffer: Buffer | None = actor._buffer
    return buffer


def agent_of(actor: Actor) -> Agent | None:
    """What follows the actor's priority list, if it has one."""
    return actor._agent


def hand_clocks_of(keeper: Actor | Kernel) -> Mapping[str, int]:
    """The readings, in flicks, of an actor's hand clocks or of those that the world shares."""
    return keeper._turns


def random_state_of(actor: Actor) -> int | None:
    """None until the actor's first draw."""
    return actor._random


def written_since(snapshot: Snapshot) -> Iterator[Entry]:
    """The journal's `(target, key, old)` for the writes since a snapshot. Places may repeat."""
    for version in snapshot._version.path():
        yield from version.entries
