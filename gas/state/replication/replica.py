"""Writing a server's state into a client's world, whose actors keep their objects throughout."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Final, Generic, TypeVar
from weakref import WeakValueDictionary

from gas.engine.actors.actor import Actor
from gas.engine.actors.lifecycle import blank
from gas.engine.actors.rules import ActorRule
from gas.engine.attributes.rules import Layout
from gas.engine.core.dice import Dice
from gas.engine.core.instance import Instance
from gas.engine.core.kernel import Kernel
from gas.engine.core.rules import Names
from gas.engine.effects.active_effect import ActiveEffect
from gas.engine.effects.periodic import PeriodicEffect
from gas.engine.formula.changes import ANY_CHANGE
from gas.state import derive
from gas.state.decode import Decoder, overwrite
from gas.state.encode import Encoder, Plain, encode_scalars, frozen_record
from gas.state.replication import beats
from gas.state.replication.attributes import HeldValues, Holds, unexplained, write_values

A = TypeVar("A", bound=Actor)

UNSEEN: Final = 0
"""The id of the one actor that stands in for all those out of a client's sight."""


def _ignore(*change: object) -> None:
    """Stands for the code that changes an attribute."""


class _Guesses(Dice):
    """A roll that only the server can make is taken to come out in the middle."""

    def draw(self, actor: Actor) -> int:
        if actor._random is None:
            return 2**63
        bits = super().draw(actor)
        return 2**63 if self.keyed else bits


class Replica(Generic[A]):
    """`known` holds each actor that the server has described, and not yet said to forget."""

    def __init__(self, kernel: Kernel, new: Callable[[], A], owns: Callable[[Actor], bool]) -> None:
        self._kernel, self._new, self._owns = kernel, new, owns
        self.known: dict[int, Actor] = {}
        self._out_of_sight: WeakValueDictionary[int, Actor] = WeakValueDictionary()
        self._predicted_spawns: dict[int, Actor] = {}
        kernel.dice, kernel.new_actor = _Guesses(), self._spawn
        kernel.may_sleep = False  # What the server writes would not wake a sleeping effect.
        self.follow_rules()

    def follow_rules(self) -> None:
        """Make the stand-in. It has despawned, and its attributes read 0 and ignore changes."""
        kinds = self._kernel.rules.actors.values()
        values = {name: 0.0 for each in kinds for name in each.layout.values}
        layout = Layout(Names("attribute"), change=dict.fromkeys(values, _ignore), values=values)
        kind = ActorRule("unseen", layout, {}, layout.change, lambda _: {}, (), {}, (), None)
        self.unseen = self.known[UNSEEN] = blank(self._kernel, self._new(), kind, UNSEEN)
        self.unseen._alive = False

    # Actors' objects

    def _blank(self, actor: Actor, kind: ActorRule, actor_id: int) -> Actor:
        blank(self._kernel, actor, kind, actor_id)
        actor._values = HeldValues(actor._values, Holds(self._kernel, self._owns))
        return actor

    def _spawn(self, kernel: Kernel, kind: ActorRule, source: Actor | None) -> Actor:
        """A correction undoes a predicted spawn, which a replay or the server then makes again."""
        if kernel.previewing:
            return self._blank(self._new(), kind, kernel.spawned + 1)
        actor = self._respawned(kernel.spawned + 1, kind)
        self._predicted_spawns[actor.id] = actor
        return actor

    def _respawned(self, actor_id: int, kind: ActorRule) -> Actor:
        """A blank actor. If it was predicted and undone, it keeps its body and its listeners."""
        actor = self._predicted_spawns.pop(actor_id, None)
        if actor is None or actor._alive is not None or actor._kind.name != kind.name:
            return self._blank(self._new(), kind, actor_id)
        body, listeners = actor.body, actor._listeners
        self._blank(actor, kind, actor_id)
        actor.body, actor._listeners = body, listeners
        self._kernel.dispatcher.tune(actor)
        return actor

    def _prepare(self, plain: Plain) -> Plain:
        """Find the actor its object, and give each base that was left out its current value."""
        actor_id, kind = plain["id"], self._kernel.rules.actors.get(plain["kind"])
        if kind is None:
            return plain
        if actor_id not in self.known:
            former = self._out_of_sight.pop(actor_id, None)
            is_same = former is not None and former._kind.name == kind.name
            self.known[actor_id] = former if former and is_same else self._respawned(actor_id, kind)
        self.release(self.known[actor_id])
        if (changes := plain.get("set_changes")) and kind.with_sets:
            sets = {each for each in kind.sets | changes.keys() if changes.get(each, True)}
            kind = kind.with_sets(frozenset(sets))
        attributes = kind.layout.attributes
        values = plain["values"].items()
        bases = {
            name: each for name, each in values if name in attributes and attributes[name].writable
        }
        return plain | {"bases": bases | plain["bases"]}

    def take_out(self, actors: Iterable[Actor]) -> None:
        """Remove actors from the world as they are. Each may come back as the same object."""
        records = [frozen_record(Encoder().actor(actor)) for actor in actors if actor._alive]
        if records:
            state = encode_scalars(self._kernel) | {"actors": records}
            overwrite(self._kernel, state, self._new, self.known)

    def forget(self, actor: Actor) -> None:
        self._out_of_sight[actor.id] = self.known.pop(actor.id)

    # Writing

    def write(self, scalars: Plain, plains: list[Plain]) -> list[Actor]:
        """Set the world's time and counters, and these actors. Bad state raises `GasError`."""
        kernel, turns = self._kernel, self._kernel._turns
        state = scalars | {"actors": [self._prepare(each) for each in plains]}
        actors = overwrite(kernel, state, self._new, self.known)
        predicted = self._predicted_spawns.items()
        self._predicted_spawns = {key: each for key, each in predicted if key > kernel.spawned}
        turned = turns != kernel._turns or any(each._turns for each in actors)
        kernel.operate(self._catch_up, actors, turned)
        return actors

    def _catch_up(self, written: list[Actor], turned: bool) -> None:
        kernel, now = self._kernel, self._kernel.now
        # One on a hand clock is not scheduled until it is due.
        due = [
            each
            for actor in (kernel.actors.values() if turned else written)
            for each in actor._effects
        ]
        timers = (each for each in kernel.schedule if each.due is not None and each.due <= now)
        for effect in (*due, *timers):
            if isinstance(effect, PeriodicEffect):
                beats.catch_up(effect)
                if effect.source is self.unseen:  # Its formulas would read the stand-in.
                    beats.stop_ticking(effect)
        kernel.due_now = False

    def write_attributes(self, changes: list[tuple[Actor, Mapping[str, float], Plain]]) -> None:
        """For actors of which nothing else has changed: new values, and the bases that differ."""
        self._kernel.operate(self._write_attributes, changes)

    def _write_attributes(self, changes: list[tuple[Actor, Mapping[str, float], Plain]]) -> None:
        watchers: dict[Instance, None] = {}
        modifying: dict[Actor, None] = {}  # those whose attributes some live modifier reads
        for actor, values, bases in changes:
            self.release(actor)
            write_values(actor, values, bases)
            for key in (*values, ANY_CHANGE) if actor._hooks else ():
                for watcher in actor._hooks.get(key, ()):
                    watchers[watcher] = None
                    if isinstance(watcher, ActiveEffect) and watcher.rule.place:
                        modifying[actor] = None
        derive.rebuild(self._kernel, list(modifying), (), suppress(Exception))
        derive.watch_again(self._kernel, watchers, suppress(Exception))

    def decode_values(self, plain: Plain) -> Plain:
        return Decoder(self._kernel, self._new, self.known).values(plain)

    # What rests on secrets

    def release(self, actor: Actor) -> None:
        if isinstance(actor._values, HeldValues):
            actor._values.holds.held = actor._values.holds.unsure = frozenset()

    def hold(self, actor: Actor, held: frozenset[str], unsure: frozenset[str]) -> None:
        """Keep `held` as the server gave them, and any others that the actor's effects miss."""
        if isinstance(actor._values, HeldValues) and actor._alive:
            holds = actor._values.holds
            holds.held, holds.unsure = held.union(self._kernel.probe(unexplained, actor)), unsure

    def is_held(self, actor: Actor, name: str) -> bool:
        return isinstance(actor._values, HeldValues) and name in actor._values.holds.held

    def reads_unseen(self, actor: Actor) -> bool:
        return any(each.source is self.unseen for each in actor._effects)
