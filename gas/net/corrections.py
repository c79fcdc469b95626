"""Describing the net result of a rollback as the records that listeners are used to."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from typing import Any, Final, NamedTuple

from gas.engine.actions.playback import playbacks
from gas.engine.actions.records import MontageChange
from gas.engine.actors.actor import Actor
from gas.engine.core.instance import INHIBITED
from gas.engine.listeners import records
from gas.engine.listeners.records import Record
from gas.engine.time.flicks import SECOND

BY_THE_SERVER: Final = "server"
"""The reason for an end that the client did not predict."""


class _Effect(NamedTuple):
    stacks: int
    ends: int | None
    inhibited: bool
    source: Actor


class Summary(NamedTuple):
    """As much of an actor as listeners are told about."""

    alive: bool = False
    values: dict[str, float] = {}
    tags: dict[str, int] = {}
    effects: dict[tuple[int, str], _Effect] = {}
    granted: tuple[str, ...] = ()
    runs: dict[tuple[int, str], Actor] = {}
    cooldowns: dict[str, tuple[str, int, int, object]] = {}  # name, charges, spent, when due
    windows: tuple[tuple[str, str, str, int], ...] = ()  # name, montage, ability, run


def summarise(actor: Actor) -> Summary:
    return Summary(
        bool(actor._alive),
        actor._values.copy(),
        dict(actor._counts),
        {
            (each.id, each.rule.name): _Effect(
                each.stacks, each.ends, each.state == INHIBITED, each.source
            )
            for each in actor._effects
        },
        tuple(actor._abilities),
        {(run.id, run.rule.name): run.target for run in actor._runs},
        {
            key: (each.rule.tag or each.rule.ability, each.charges, each.spent, each.next_due())
            for key, each in actor._cooldowns.items()
        },
        tuple(
            (window.rule.name, playback.montage.name, run.rule.name, run.id)
            for run in actor._runs
            for playback in playbacks(run)
            for window in playback.windows
        ),
    )


def corrections(actor: Actor, old: Summary, new: Summary) -> Iterator[Record]:
    """Causes come before what they cause: effects and runs, then tags, then attributes."""
    about: tuple[float, Any] = (actor._kernel.seconds, actor)
    if new.alive and not old.alive:
        yield records.ActorChange(*about, "spawned")
    elif not old.alive:
        return
    yield from _windows(about, "closed", old, new, BY_THE_SERVER)
    yield from _effect_changes(about, old, new)
    yield from _ability_changes(about, old, new)
    yield from _windows(about, "opened", new, old, None)
    yield from _cooldown_changes(about, old, new)
    for tag in old.tags | new.tags:
        if (before := old.tags.get(tag, 0)) != (after := new.tags.get(tag, 0)):
            yield records.TagChange(*about, tag, before, after)
    for name, value in new.values.items():
        if old.values.get(name, value) != value:
            yield records.AttributeChange(*about, name, old.values[name], value, None)
    if not new.alive:
        yield records.ActorChange(*about, "despawned")


def _windows(
    about: tuple[float, Any], kind: str, these: Summary, others: Summary, reason: str | None
) -> Iterator[Record]:
    for name, montage, ability, run in (
        Counter(these.windows) - Counter(others.windows)
    ).elements():
        yield MontageChange(*about, kind, name, montage, ability, run, reason)


def _effect_changes(about: tuple[float, Any], old: Summary, new: Summary) -> Iterator[Record]:
    for (number, name), was in old.effects.items():
        if (number, name) not in new.effects:
            ended: Any = (name, was.source, number, was.stacks, 0.0, 0.0, BY_THE_SERVER)
            yield records.EffectChange(*about, "ended", *ended)
    for effect in about[1]._effects:
        key = (effect.id, effect.rule.name)
        now, before = new.effects[key], old.effects.get(key)
        if before is None:
            kinds = ["applied"]
        else:
            stacked = now.stacks != before.stacks
            kinds = ["stacked"] if stacked else ["retimed"] * (now.ends != before.ends)
        if now.inhibited != (before is not None and before.inhibited):
            kinds.append("inhibited" if now.inhibited else "resumed")
        for kind in kinds:
            length = math.inf if effect.duration is None else effect.duration / SECOND
            fields: Any = (key[1], now.source, effect.id, now.stacks, effect.remaining(), length)
            yield records.EffectChange(*about, kind, *fields)


def _ability_changes(about: tuple[float, Any], old: Summary, new: Summary) -> Iterator[Record]:
    for (number, name), target in old.runs.items():
        if (number, name) not in new.runs:
            yield records.AbilityChange(*about, "ended", name, target, number, BY_THE_SERVER)
    for kind, these, others in (("revoked", old, new), ("granted", new, old)):
        for name in these.granted:
            if name not in others.granted:
                yield records.AbilityChange(*about, kind, name)
    for run in about[1]._runs:
        if (run.id, run.rule.name) not in old.runs:
            asking = any(pause.rule.target for pause in run.waits())
            for kind in ["activated"] + ["targeting"] * asking:
                yield records.AbilityChange(*about, kind, run.rule.name, run.target, run.id)


def _cooldown_changes(about: tuple[float, Any], old: Summary, new: Summary) -> Iterator[Record]:
    for key, (name, charges, *_) in old.cooldowns.items():
        if key not in new.cooldowns:
            yield records.CooldownChange(*about, "ready", name, 0.0, 0.0, charges)
    for key, now in new.cooldowns.items():
        if now != old.cooldowns.get(key):
            (name, charges, spent, _), cooldown = now, about[1]._cooldowns[key]
            had = old.cooldowns[key][2] if key in old.cooldowns else 0
            kind = "started" if spent > had else "recharged" if spent < had else "retimed"
            times = (cooldown.remaining(), cooldown.duration())
            yield records.CooldownChange(*about, kind, name, *times, max(charges - spent, 0))
