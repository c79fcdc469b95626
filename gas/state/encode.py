"""Writing a world's state as plain data: names for definitions, ids for actors."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from operator import attrgetter, itemgetter
from typing import Any

from gas.engine.abilities.activation import Run
from gas.engine.abilities.branches import Branch, Pause, Wait
from gas.engine.abilities.cooldowns import Cooldown
from gas.engine.abilities.custom_tasks import TaskWait
from gas.engine.actions.buffer import Buffer, Press
from gas.engine.actions.playback import Playback, Window, playbacks
from gas.engine.actors.actor import Actor
from gas.engine.attributes.channels import FormulaWatcher
from gas.engine.core.active_rule import ActiveRule
from gas.engine.core.instance import INHIBITED, Instance
from gas.engine.core.kernel import Kernel
from gas.engine.effects.active_effect import ActiveEffect, PeriodicEffect
from gas.engine.formula import changes
from gas.engine.listeners.records import GameplayEvent
from gas.loading.bulk import in_bulk

Plain = dict[str, Any]


_READINGS = attrgetter("anchor", "local", "ticks", "per")
_BROAD_WATCHES = (
    *(changes.ANY_CHANGE, changes.EFFECTS_CHANGE),
    *(changes.ABILITIES_CHANGE, changes.LIFE_CHANGE),
)


def _fields(instance: object, *names: str) -> Plain:
    return {name: getattr(instance, name) for name in names}


def picked(plain: Plain, *names: str) -> Plain:
    return {name: plain[name] for name in names}


def formula_watcher(actor: Actor) -> FormulaWatcher | None:
    watched = actor._kind.layout.watched
    table = actor._hooks.get(watched[0], ()) if watched else ()
    return next((each for each in table if isinstance(each, FormulaWatcher)), None)


def instances_of(actor: Actor) -> list[Instance]:
    """Everything that an actor has running."""
    watcher = formula_watcher(actor)
    standing = (*actor._standby.values(), *([watcher] if watcher else ()))
    return [*standing, *actor._runs, *actor._timers(), *windows_of(actor)]


def windows_of(actor: Actor) -> list[ActiveRule]:
    return [window for run in actor._runs for each in playbacks(run) for window in each.windows]


def active_rules_of(actor: Actor) -> tuple[ActiveRule, ...]:
    return (*actor._effects, *actor._runs, *windows_of(actor))


def idle() -> Plain:
    """The keys of an actor that are empty once it has despawned."""
    return {
        "watcher": None,
        "buffer": None,
        "standby": {},
        "effects": [],
        "runs": [],
        "cooldowns": {},
    }


def frozen_record(actor: Plain) -> Plain:
    """An encoded actor as it would be left by despawning."""
    return actor | idle() | {"alive": False}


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
        if isinstance(value, str):
            return str(value)
        return float(value) if type(value) is int else value

    def values(self, values: Mapping[str, Any]) -> Plain:
        return {name: self.value(value) for name, value in values.items()}

    def actor(self, actor: Actor) -> Plain:
        cells, clock = actor._cells, actor._clock
        attributes = actor._kind.layout.attributes.values()
        watcher = formula_watcher(actor) if actor._alive else None
        return {
            "id": actor.id,
            "kind": actor._kind.name,
            "alive": bool(actor._alive),
            "serial": actor._serial,
            "random": actor._random,
            "clock": clock and [*_READINGS(clock), *clock.own_rate.as_integer_ratio()],
            "turns": dict(actor._turns),
            "bases": {each.name: float(cells[each.slot]) for each in attributes if each.writable},
            "values": {name: float(value) for name, value in actor._values.items()},
            "tags": {tag: count for tag, count in actor._counts.items() if count},
            "loose": dict(sorted(actor._loose.items())),
            "abilities": {name: [*map(float, levels)] for name, levels in actor._abilities.items()},
            "watcher": watcher and self.instance(watcher),
            "standby": {name: self._standby(each) for name, each in actor._standby.items()},
            "effects": [self._effect(effect) for effect in actor._effects],
            "runs": [self._run(run) for run in actor._runs],
            "cooldowns": {key: self._cooldown(each) for key, each in actor._cooldowns.items()},
            "buffer": actor._buffer and self._buffer(actor._buffer),
        }

    def instance(self, instance: Instance) -> Plain:
        return {"id": instance.id, "age": instance.age}

    def _standby(self, standby: Instance) -> Plain:
        retries = standby in standby.owner._hooks.get(changes.ABILITIES_CHANGE, ())
        return self.instance(standby) | {"retries": retries}

    def bindings(self, holder: ActiveRule) -> list[list[int]]:
        return [[each.owner.id, each.id, stacks] for each, stacks in holder.bound if each.state]

    def _holder(self, holder: ActiveEffect | Run) -> Plain:
        plain, rule = self.instance(holder), holder.rule
        plain["name"], plain["clock"] = rule.name, rule.clock
        plain["level"], plain["started"] = float(holder.level), holder.started
        plain["vars"] = self.values(holder.vars) if holder.vars else {}
        plain["bound"] = self.bindings(holder) if holder.bound else []
        return plain

    def _effect(self, effect: ActiveEffect) -> Plain:
        plain, periodic = self._holder(effect), isinstance(effect, PeriodicEffect)
        plain["source"], plain["stacks"] = self.ref(effect.source), effect.stacks
        plain["ends"], plain["duration"] = effect.ends, effect.duration
        plain["inhibited"] = effect.state == INHIBITED
        plain["ticks"] = _fields(effect, "next_tick", "period") if periodic else None
        return plain

    def _run(self, run: Run) -> Plain:
        return {
            **self._holder(run),
            **_fields(run, "released", "combo"),
            "buttons": list(run.buttons),
            "target": self.ref(run.target),
            "event": self.value(run.event),
            "branches": [self._branch(branch) for branch in run.branches],
        }

    def _branch(self, branch: Branch) -> Plain:
        return {
            "parent": branch.parent and branch.run.branches.index(branch.parent),
            "locals": self.values(branch.locals),
            "pause": branch.pause and self._pause(branch.pause),
        }

    def _pause(self, pause: Pause) -> Plain:
        plain = self.instance(pause) | _fields(pause.rule, "place", "clock")
        plain |= {"kind": "join", "started": pause.started}
        if isinstance(pause, Wait):
            plain |= {"kind": "wait", "ends": pause.ends, "subject": self.ref(pause.subject)}
        if isinstance(pause, TaskWait):
            plain |= {"kind": "task", "target": self.ref(pause.target), "awaited": pause.awaited}
            plain |= {"arguments": self.values(pause.arguments), "data": self.values(pause.data)}
        return plain | self._playback(pause) if isinstance(pause, Playback) else plain

    def _playback(self, playback: Playback) -> Plain:
        montage = playback.montage
        frames = montage.frames if playback.frames is None else playback.frames
        return {
            "kind": "play",
            "frames": [None if frame is None else float(frame) for frame in frames],
            "section": playback.section.name,
            "queued": playback.queued and list(playback.queued),
            "rate": float(playback.rate),
            **_fields(playback, "origin", "anchor"),
            "done": list(playback.done),
            "windows": [self._window(window) for window in playback.windows],
            "owed": [list(each) for each in playback.owed],
        }

    def _window(self, window: Window) -> Plain:
        about = {"index": window.rule.index, "level": float(window.level)}
        return self.instance(window) | about | {"bound": self.bindings(window)}

    def _buffer(self, buffer: Buffer) -> Plain:
        return {
            **self.instance(buffer),
            "stirred": buffer.stirred,
            "recent": [list(each) for each in buffer.recent],
            "presses": [self._press(press) for press in buffer.presses],
        }

    def _press(self, press: Press) -> Plain:
        return {
            **self.instance(press),
            **_fields(press, "pressed", "let_go", "decide_at", "stored", "ends", "ttl"),
            "command": press.rule.tag,
            "clock": press.rule.clock,
            "buttons": list(press.buttons),
            "target": self.ref(press.target),
            "params": self.values(press.params),
            "reasons": [[reason.kind, reason.detail] for reason in press.reasons],
        }

    def _cooldown(self, cooldown: Cooldown) -> Plain:
        return {
            **self.instance(cooldown),
            **_fields(cooldown.rule, "ability", "index", "tag", "clock"),
            **_fields(cooldown, "charges", "spent", "length", "work", "anchor"),
            "level": float(cooldown.level),
            "rate": float(cooldown.rate),
        }


def encode_scalars(kernel: Kernel) -> Plain:
    """The state that belongs to no actor."""
    return _fields(kernel, "seed", "now", "age", "spawned") | {"turns": dict(kernel._turns)}


def encode_world(kernel: Kernel, encoder: Encoder | None = None) -> Plain:
    """Every actor, and the despawned ones that something still refers to."""
    encoder = encoder or Encoder()
    for actor in kernel.actors.values():
        encoder.ref(actor)
    actors = [encoder.actor(actor) for actor in encoder.mentioned]
    return encode_scalars(kernel) | {"actors": sorted(actors, key=itemgetter("id"))}


def encode_watches(kernel: Kernel) -> list[list[Any]]:
    """Who is woken by what, as `[actor, key, the watcher's owner, its id, attributes fed]`.

    A formula goes on watching what it once read, and that can decide which of two reacts first.
    Actor 0 stands for the world.
    """
    hosts: list[tuple[int, Actor | Kernel]] = [(0, kernel), *kernel.actors.items()]
    return sorted(
        [host_id, key, watcher.owner.id, watcher.id, list(fed)]
        for host_id, host in hosts
        for key, table in host._hooks.items()
        if is_watch(host, key)
        for watcher, fed in table.items()
    )


def is_watch(host: Actor | Kernel, key: str) -> bool:
    if isinstance(host, Kernel):
        return key == changes.ROSTER_CHANGE
    return key in host._values or key in _BROAD_WATCHES or key.startswith(changes.tag_key(""))


def canonical(plain: object) -> str:
    """The same JSON for equal data, whatever the order of its keys."""
    return json.dumps(plain, sort_keys=True, separators=(",", ":"), check_circular=False)


def digest(plain: object) -> str:
    return digest_text(canonical(plain))


def digest_text(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=16).hexdigest()


def checksum(kernel: Kernel) -> str:
    with in_bulk():
        return digest(encode_world(kernel))
