"""Writing a world's state as plain data: names for definitions, ids for actors."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from typing import Any

from gas.runtime.abilities import Run
from gas.runtime.actor import Actor
from gas.runtime.branches import Branch, Pause, Wait
from gas.runtime.cooldowns import Cooldown
from gas.runtime.custom_tasks import TaskWait
from gas.runtime.effects import ActiveEffect, PeriodicEffect
from gas.runtime.holder import Holder
from gas.runtime.instance import Instance
from gas.runtime.kernel import Kernel
from gas.runtime.records import GameplayEvent

Plain = dict[str, Any]


def _fields(instance: object, *names: str) -> Plain:
    return {name: getattr(instance, name) for name in names}


class Encoder:
    """`mentioned` grows to hold every actor that the encoded state refers to."""

    def __init__(self) -> None:
        self.mentioned: list[Actor] = []
        self._seen: set[Actor] = set()

    def ref(self, actor: Actor) -> int:
        if actor not in self._seen:
            self._seen.add(actor)
            self.mentioned.append(actor)
        return actor.id

    def value(self, value: Any) -> Any:
        if isinstance(value, Actor):
            return {"actor": self.ref(value)}
        if isinstance(value, tuple):
            return [self.value(item) for item in value]
        if isinstance(value, GameplayEvent):
            parts = {"time": value.time, "target": value.actor, "source": value.source}
            about = {"event": value.tag, "tags": sorted(value.tags.explicit)}
            return about | self.values(parts) | {"fields": self.values(value.fields)}
        return value

    def values(self, values: Mapping[str, Any]) -> Plain:
        return {name: self.value(value) for name, value in values.items()}

    def actor(self, actor: Actor) -> Plain:
        attributes, clock = actor._kind.layout.attributes, actor._clock
        plain = {
            "id": actor.id,
            "kind": actor._kind.name,
            "alive": actor._alive,
            "serial": actor._serial,
            "random": actor._random,
            "clock": clock and [*clock[:4], *clock.own_rate.as_integer_ratio()],
            "turns": dict(actor._turns),
            "bases": {
                name: actor._cells[each.slot] for name, each in attributes.items() if each.writable
            },
            "values": dict(actor._values),
            "tags": {tag: count for tag, count in actor._counts.items() if count},
            "loose": dict(actor._loose),
            "abilities": self.values(actor._abilities),
            "standby": {name: self._instance(each) for name, each in actor._standby.items()},
            "effects": [self._effect(effect) for effect in actor._effects],
            "runs": [self._run(run) for run in actor._runs],
            "cooldowns": {key: self._cooldown(each) for key, each in actor._cooldowns.items()},
        }
        return plain

    def _instance(self, instance: Instance) -> Plain:
        return _fields(instance, "id", "age")

    def _holder(self, holder: Holder) -> Plain:
        bound = [
            [effect.owner.id, effect.id, stacks] for effect, stacks in holder.bound if effect.state
        ]
        own = {"name": holder.rule.name, "vars": self.values(holder.vars), "bound": bound}
        return self._instance(holder) | _fields(holder, "state", "level", "started") | own

    def _effect(self, effect: ActiveEffect) -> Plain:
        periodic = ("next_tick", "period") if isinstance(effect, PeriodicEffect) else ()
        own = _fields(effect, "stacks", "ends", "duration", *periodic)
        return self._holder(effect) | own | {"source": self.ref(effect.source)}

    def _run(self, run: Run) -> Plain:
        return self._holder(run) | {
            "target": self.ref(run.target),
            "event": self.value(run.event),
            "released": run.released,
            "branches": [self._branch(branch) for branch in run.branches],
        }

    def _branch(self, branch: Branch) -> Plain:
        return {
            "parent": branch.parent and branch.run.branches.index(branch.parent),
            "locals": self.values(branch.locals),
            "pause": branch.pause and self._pause(branch.pause),
        }

    def _pause(self, pause: Pause) -> Plain:
        plain = self._instance(pause) | {"place": pause.rule.place, "started": pause.started}
        if isinstance(pause, Wait):
            plain |= {"ends": pause.ends, "subject": self.ref(pause.subject)}
        if isinstance(pause, TaskWait):
            plain |= {"target": self.ref(pause.target), "awaited": pause.awaited}
            plain |= {"arguments": self.values(pause.arguments), "data": self.values(pause.data)}
        return plain

    def _cooldown(self, cooldown: Cooldown) -> Plain:
        own = _fields(cooldown, "level", "charges", "spent", "length", "work", "anchor", "rate")
        return self._instance(cooldown) | _fields(cooldown.rule, "ability", "index") | own


def encode_world(sim: Kernel) -> Plain:
    """Every actor, and the despawned ones that something still refers to."""
    encoder = Encoder()
    for actor in sim.actors.values():
        encoder.ref(actor)
    actors = [encoder.actor(actor) for actor in encoder.mentioned]
    actors.sort(key=lambda actor: int(actor["id"]))
    world = _fields(sim, "seed", "now", "age", "spawned")
    return world | {"turns": dict(sim._turns), "actors": actors}


def checksum(sim: Kernel) -> str:
    text = json.dumps(encode_world(sim), sort_keys=True, separators=(",", ":"))
    return hashlib.blake2b(text.encode(), digest_size=16).hexdigest()
