"""Writing a world's state as plain data: names for definitions, ids for actors."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from functools import cache
from operator import itemgetter
from weakref import WeakKeyDictionary

from gas.engine.abilities.grants import Standby
from gas.engine.actors.actor import Actor
from gas.engine.attributes.rules import Layout
from gas.engine.core.active_rule import ActiveRule
from gas.engine.core.fields import CLASSES, Viewer
from gas.engine.core.instance import Instance
from gas.engine.core.kernel import Kernel
from gas.engine.core.results import Reason
from gas.engine.effects.periodic import PeriodicEffect
from gas.engine.effects.references import EffectRef
from gas.engine.formula import changes
from gas.engine.listeners.records import GameplayEvent
from gas.engine.time.clocks import Clock
from gas.state.declarations import record_of
from gas.state.generate import owns_instances, writers_for
from gas.state.instances import instances_of
from gas.state.shapes import Plain as Plain

_BROAD_WATCHES = (
    *(changes.ANY_CHANGE, changes.EFFECTS_CHANGE),
    *(changes.ABILITIES_CHANGE, changes.LIFE_CHANGE, changes.LAYOUT_CHANGE),
)


_base_slots: WeakKeyDictionary[Layout, dict[str, int]] = WeakKeyDictionary()


def base_slots(layout: Layout) -> dict[str, int]:
    """The cell that holds each stored attribute's base, in order of name."""
    slots = _base_slots.get(layout)
    if slots is None:
        listed = sorted(layout.attributes.items())
        slots = _base_slots[layout] = {name: each.slot for name, each in listed if each.writable}
    return slots


class Encoder:
    """Writes the fields that `viewer` may see, leaving out those that are at their defaults.

    Equal state gives equal data, with its keys in the same order. `mentioned` grows to hold every
    actor that the data refers to. To hide more from a client, override `shows`, `shows_name`,
    `finish`, `ref`, `value` or `values`.
    """

    def __init__(self, viewer: Viewer = "server") -> None:
        self.viewer = viewer
        self.writers = writers_for(viewer, False)
        self.mentioned: list[Actor] = []
        self._seen: set[Actor] = set()

    def actor(self, actor: Actor) -> Plain:
        return self.writers[Actor](self, actor)

    def number(self, actor: Actor) -> int:
        """The id that the actor's own record gives it."""
        return actor.id

    def ref(self, actor: Actor) -> int:
        """The id by which other state refers to the actor."""
        if actor not in self._seen:
            self._seen.add(actor)
            self.mentioned.append(actor)
        return actor.id

    def age(self, instance: Instance) -> int:
        return instance.age

    def reaches(self, instance: Instance) -> bool:
        """Whether a reference to the instance is worth keeping."""
        return bool(instance.state)

    def shows(self, instance: Instance) -> bool:
        """For a client: whether to write the instance, or a reference to it."""
        return True

    def shows_name(self, table: str, name: str) -> bool:
        """For a client: whether to write an entry that names this tag or definition."""
        return True

    def finish(self, instance: Instance, plain: Plain) -> Plain:
        """For a client: the last word on what is written for the instance."""
        return plain

    def value(self, value: object) -> object:
        if type(value) is float or value is None:
            return value
        if isinstance(value, Actor):
            return {"actor": self.ref(value)}
        if isinstance(value, tuple):
            return [self.value(item) for item in value]
        if isinstance(value, str):
            return str(value)
        if isinstance(value, EffectRef):
            return {"actor": self.ref(value.actor), "effect": value.id}
        if isinstance(value, GameplayEvent):
            return {
                "event": value.tag,
                "tags": sorted(value.tags.explicit),
                "time": float(value.time),
                "target": self.value(value.actor),
                "source": self.value(value.source),
                "fields": self.values(value.fields, value, "fields"),
            }
        return float(value) if type(value) is int else value

    def values(self, values: Mapping[str, object], holder: object = None, field: str = "") -> Plain:
        """`holder` is the object that has the values, in its field of that name."""
        return {name: self.value(values[name]) for name in sorted(values)}

    def clock(self, clock: Clock) -> list[int]:
        own_rate = clock.own_rate.as_integer_ratio()
        return [clock.anchor, clock.local, clock.ticks, clock.per, *own_rate]

    def reason(self, reason: Reason) -> list[object]:
        return [reason.kind, reason.detail, self.values(reason.fields, reason, "fields")]

    def next_tick(self, effect: PeriodicEffect) -> int:
        return effect.beat()[0]

    def tick_count(self, effect: PeriodicEffect) -> int:
        return effect.beat()[1]

    def retries(self, standby: Standby) -> bool:
        """Whether a passive ability was refused, and is tried again when abilities change."""
        return standby in standby.owner._hooks.get(changes.ABILITIES_CHANGE, ())

    def bases(self, actor: Actor) -> Plain:
        cells, slots = actor._cells, base_slots(actor._kind.layout)
        return self._shown("attributes", {name: float(cells[slots[name]]) for name in slots})

    def current_values(self, actor: Actor) -> Plain:
        values = actor._values
        return self._shown("attributes", {name: float(values[name]) for name in sorted(values)})

    def tag_counts(self, actor: Actor) -> Plain:
        held = [entry for entry in actor._counts.items() if entry[1]]
        return self._shown("tags", dict(sorted(held))) if held else {}

    def _shown(self, table: str, entries: Plain) -> Plain:
        if self.viewer == "server":
            return entries
        return {name: each for name, each in entries.items() if self.shows_name(table, name)}


def running_keys() -> list[str]:
    """The keys of an actor that are empty once it has despawned."""
    return [key.name for key in record_of(Actor).keys if owns_instances(key)]


def frozen_record(actor: Plain) -> Plain:
    """An encoded actor as it would be left by despawning."""
    running = running_keys()
    return {key: each for key, each in actor.items() if key not in running} | {"alive": False}


def encode_scalars(kernel: Kernel, viewer: Viewer = "server") -> Plain:
    """The state that belongs to no actor."""
    encoder = Encoder(viewer)
    return encoder.writers[type(kernel)](encoder, kernel)


def encode_world(kernel: Kernel, encoder: Encoder | None = None) -> Plain:
    """Every actor, and the despawned ones that something still refers to."""
    encoder = encoder or Encoder()
    for actor in kernel.actors.values():
        encoder.ref(actor)
    state = encoder.writers[type(kernel)](encoder, kernel)
    actors = [encoder.actor(actor) for actor in encoder.mentioned]
    return state | {"actors": sorted(actors, key=itemgetter("id"))}


def encode_watches(kernel: Kernel) -> list[list[object]]:
    """Who is woken by what, as `[actor, key, the watcher's owner, its id, attributes fed]`.

    A formula goes on watching what it once read, and that can decide which of two reacts first.
    Actor 0 stands for the world.
    """
    saved = cache(lambda actor: frozenset(instances_of(actor)))

    def is_saved(watcher: Instance) -> bool:
        """A tool may watch the world through an instance that no actor owns."""
        return type(watcher) in CLASSES and (
            isinstance(watcher, ActiveRule) or watcher in saved(watcher.owner)
        )

    def attributes_among(fed: tuple[str, ...], owner: Actor) -> list[str]:
        """Anything else that it feeds is noted again when its formula is next worked out."""
        return [name for name in fed if name in owner._values]

    hosts: list[tuple[int, Actor | Kernel]] = [(0, kernel), *kernel.actors.items()]
    return sorted(
        [host_id, key, watcher.owner.id, watcher.id, attributes_among(fed, watcher.owner)]
        for host_id, host in hosts
        for key, table in host._hooks.items()
        if table and is_watch(host, key)
        for watcher, fed in table.items()
        if is_saved(watcher)
    )


def is_watch(host: Actor | Kernel, key: str) -> bool:
    if isinstance(host, Kernel):
        return key == changes.ROSTER_CHANGE
    return key in host._values or key in _BROAD_WATCHES or key.startswith(changes.tag_key(""))


_JSON = json.JSONEncoder(sort_keys=True, separators=(",", ":"), check_circular=False)


def canonical(plain: object) -> str:
    """The same JSON for equal data, whatever the order of its keys."""
    return _JSON.encode(plain)


def digest(plain: object) -> str:
    return digest_text(canonical(plain))


def digest_text(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=16).hexdigest()
