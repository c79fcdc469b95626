"""The world: all mutable state, driven by the game's own loop."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager
from typing import Any

from gas import limits
from gas.api.component import AbilitySystemComponent
from gas.api.emitting import Emitting
from gas.api.evaluating import evaluate
from gas.api.listening import Listening
from gas.api.persistence import Host as Host
from gas.api.persistence import Persistence
from gas.engine.actors import lifecycle
from gas.engine.actors.actor import Actor
from gas.engine.core import previews, resimulation, snapshots
from gas.engine.core.previews import Rolls
from gas.engine.core.snapshots import Snapshot
from gas.engine.core.values import (
    as_int,
    member,
    number,
    time_step,
    whole_number,
)
from gas.engine.effects import operations
from gas.engine.listeners.records import GameplayCue
from gas.engine.listeners.subscriptions import Subscription
from gas.engine.listeners.trace import Trace
from gas.engine.time import clock_rates
from gas.engine.time.clocks import WORLD
from gas.engine.time.flicks import HALF, SECOND, moment
from gas.errors import GasError, shown
from gas.loading import Content


class World(Persistence, Emitting, Listening):
    """Actors, time and randomness. Two worlds share nothing but their content.

    `host` supplies the functions that the content declares in `[host]`.
    """

    __slots__ = ("__weakref__",)

    @property
    def content(self) -> Content:
        """The rules in force."""
        return self._content

    @property
    def seed(self) -> int | str:
        """What every actor's random stream is derived from."""
        return self._kernel.seed

    # Time

    @property
    def now(self) -> float:
        """Seconds since the world began."""
        return self._kernel.now / SECOND

    def tick(self, seconds: float) -> None:
        """Let time pass. However it is split into ticks, the result is the same."""
        if seconds.__class__ is not float or not 0 <= seconds <= limits.SECONDS:
            time_step(seconds)
        kernel = self._kernel
        exact = float(seconds) * SECOND + kernel.carry
        flicks = int(exact + HALF)
        kernel.advance(kernel.now + flicks, exact - flicks)

    def advance_to(self, time: float) -> None:
        """Let time pass until `now` is `time`."""
        kernel, time = self._kernel, number(time, "the time")
        end = moment(time)
        if end < kernel.now and time != self.now:
            raise GasError(f"time cannot go back from {self.now:g} to {time:g}; restore a snapshot")
        kernel.advance(max(end, kernel.now), 0.0)

    def advance_clock(self, clock: str, amount: float = 1.0) -> None:
        """Move on a hand clock that all actors share, such as rounds."""
        if self._kernel.rules.clocks.named(clock) != WORLD:
            raise GasError(f"each actor has its own {clock!r}; call actor.advance_clock")
        clock_rates.advance_by_hand(self._kernel, None, clock, time_step(amount))

    # Actors

    def spawn(
        self, actor: str, attributes: Mapping[str, float] | None = None, body: object = None
    ) -> AbilitySystemComponent:
        """Make an actor. `attributes` replace initial base values; `body` is the game's object."""
        kernel = self._kernel
        kind, given = kernel.rules.actors.named(actor), {}
        if attributes is not None and not isinstance(attributes, Mapping):
            raise GasError(f"attributes must be a dict, not {shown(attributes)}")
        for name, value in (attributes or {}).items():
            lifecycle.check_settable(kind, name)
            given[name] = number(value, name)
        component = AbilitySystemComponent()
        kernel.operate(lifecycle.spawn, kernel, component, kind, given, body)
        return component

    def despawn(self, actor: Actor) -> None:
        """End all that an actor has running, and take it out. Doing so twice does nothing."""
        if member(self._kernel, actor, "what is despawned")._alive:
            self._kernel.operate(lifecycle.despawn, actor)

    @property
    def actors(self) -> tuple[AbilitySystemComponent, ...]:
        """Those in the world, in the order that they spawned."""
        return tuple(self[actor_id] for actor_id in sorted(self._kernel.actors))

    def __getitem__(self, actor_id: int) -> AbilitySystemComponent:
        actor = self._kernel.actors.get(as_int(actor_id) or 0)
        if not isinstance(actor, AbilitySystemComponent):
            raise GasError(f"no actor in the world has the id {shown(actor_id)}")
        return actor

    def __contains__(self, actor: object) -> bool:
        if isinstance(actor, Actor):
            return actor._kernel is self._kernel and bool(actor._alive)
        return as_int(actor) in self._kernel.actors

    def __iter__(self) -> Iterator[AbilitySystemComponent]:
        return iter(self.actors)

    def host_changed(self, name: str) -> None:
        """Say that a host function's answers may have changed, so that auras ask it again."""
        self._kernel.operate(operations.host_changed, self._kernel, name, None)

    # Observing

    def trace(self, limit: int = 100_000) -> Trace:
        """Start recording everything that happens, keeping the newest `limit` records."""
        return self._kernel.dispatcher.trace(whole_number(limit, "the limit", 1))

    def on_cue(self, tag: str, handler: Callable[[GameplayCue], object]) -> Subscription:
        """Handle one-shot cues with this tag, and those below it that have no handler."""
        return self._kernel.dispatcher.handle_cue(
            self._kernel.rules.tags.canonical(tag), handler, False
        )

    def on_lasting_cue(self, tag: str, make: Callable[[], object]) -> Subscription:
        """Handle lasting cues: `make`, often a `LastingCue` subclass, is called for each instance.

        Cues that are already running start at once.
        """
        kernel = self._kernel
        return kernel.dispatcher.handle_cue(kernel.rules.tags.canonical(tag), make, True)

    # Grouping calls, and asking without changing

    def batch(self) -> AbstractContextManager[None]:
        """Make the calls in a `with` block one operation: settled, heard and undone together."""
        return self._kernel.batch()

    def preview(self, rolls: Rolls = None) -> AbstractContextManager[Trace]:
        """Take back the calls and ticks in a `with` block. Only the trace it yields hears them.

        `rolls` is "min", "max" or "mean". By default, dice give their middle result.
        """
        return previews.Preview(self._kernel, previews.FixedDice(rolls))

    def evaluate(
        self, formula: str, source: Actor | None = None, target: Actor | None = None
    ) -> Any:
        """The value of a formula now. It changes nothing, and its dice fall as in a preview."""
        kernel = self._kernel
        dice = kernel.dice if kernel.previewing else previews.FixedDice()
        return kernel.probe_with(dice, evaluate, self._content, kernel, formula, source, target)

    # State

    def snapshot(self) -> Snapshot:
        """Mark this moment. While a snapshot is held, the world keeps what has changed since."""
        return snapshots.take(self._kernel)

    def restore(self, snapshot: Snapshot) -> None:
        """Return to a snapshot. No listener is called; lasting cues are started and stopped.

        One from before a `reload` is then reloaded likewise, so the rules stay the newest.
        """
        if self._reloaded:
            self._restore_across_reloads(snapshot)
        else:
            snapshots.restore(self._kernel, snapshot)

    def resimulate(self, snapshot: Snapshot) -> AbstractContextManager[None]:
        """Restore a snapshot, so that the game can play the frames again in a `with` block.

        On leaving it, listeners and cue handlers get only what differs from what they were told.
        """
        return resimulation.resimulate(self._kernel, snapshot, lambda: self.restore(snapshot))

    def checksum(self) -> str:
        """A digest of the whole state, equal wherever the same things happened."""
        return self._checksums.of(self._kernel)

    def __repr__(self) -> str:
        return f"<World at {self.now:g} s with {len(self._kernel.actors)} actors>"
