"""Describing the net result of a rollback as the records that listeners are used to."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from typing import Final, NamedTuple

from gas.engine.actions.playback import playbacks
from gas.engine.actions.records import MontageChange
from gas.engine.actors.actor import Actor
from gas.engine.core.instance import INHIBITED
from gas.engine.listeners import records
from gas.engine.listeners.records import Record
from gas.engine.time.flicks import SECOND

BY_THE_SERVER: Final = "server"
"""The reason for an end that the client did not predict."""

OUT_OF_SIGHT: Final = "unseen"
"""The reason for an end that is only the actor leaving the client's sight."""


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


def corrections(actor: Actor, old: Summary, new: Summary, by_sight: bool) -> Iterator[Record]:
    """Causes come before what they cause: effects and runs, then tags, then attributes.

    With `by_sight`, an actor that comes or goes has only entered the client's sight, or left it.
    """
    time = actor._kernel.seconds
    if new.alive and not old.alive:
        yield records.ActorChange(time, actor, "appeared" if by_sight else "spawned")
    elif not old.alive:
        return
    if old[2:] != new[2:]:
        yield from _Differences(actor, old, new, by_sight and not new.alive).records()
    for name, value in new.values.items():
        if old.values.get(name, value) != value:
            yield records.AttributeChange(time, actor, name, old.values[name], value, None)
    if not new.alive:
        yield records.ActorChange(time, actor, "disappeared" if by_sight else "despawned")


class _Differences:
    """Between two summaries of one actor, in all but its life and its attributes."""

    def __init__(self, actor: Actor, old: Summary, new: Summary, left_sight: bool) -> None:
        self.actor, self.old, self.new = actor, old, new
        self.time = actor._kernel.seconds
        self.reason = OUT_OF_SIGHT if left_sight else BY_THE_SERVER

    def records(self) -> Iterator[Record]:
        old, new = self.old, self.new
        for window in (Counter(old.windows) - Counter(new.windows)).elements():
            yield MontageChange(self.time, self.actor, "closed", *window, self.reason)
        yield from self._effects()
        yield from self._abilities()
        for window in (Counter(new.windows) - Counter(old.windows)).elements():
            yield MontageChange(self.time, self.actor, "opened", *window, None)
        yield from self._cooldowns()
        for tag in old.tags | new.tags:
            if (before := old.tags.get(tag, 0)) != (after := new.tags.get(tag, 0)):
                yield records.TagChange(self.time, self.actor, tag, before, after)

    def _effects(self) -> Iterator[Record]:
        for (number, name), was in self.old.effects.items():
            if (number, name) not in self.new.effects:
                ended = name, was.source, number, was.stacks, 0.0, 0.0, self.reason
                yield records.EffectChange(self.time, self.actor, "ended", *ended)
        for effect in self.actor._effects:
            key = (effect.id, effect.rule.name)
            now, before = self.new.effects[key], self.old.effects.get(key)
            kinds: list[records.EffectKind] = []
            if before is None:
                kinds.append("applied")
            elif now.stacks != before.stacks:
                kinds.append("stacked")
            elif now.ends != before.ends:
                kinds.append("retimed")
            if now.inhibited != (before is not None and before.inhibited):
                kinds.append("inhibited" if now.inhibited else "resumed")
            for kind in kinds:
                length = math.inf if effect.duration is None else effect.duration / SECOND
                fields = key[1], now.source, effect.id, now.stacks, effect.remaining(), length
                yield records.EffectChange(self.time, self.actor, kind, *fields)

    def _abilities(self) -> Iterator[Record]:
        old, new = self.old, self.new
        for (number, name), target in old.runs.items():
            if (number, name) not in new.runs:
                yield records.AbilityChange(
                    self.time, self.actor, "ended", name, target, number, self.reason
                )
        for name in old.granted:
            if name not in new.granted:
                yield records.AbilityChange(self.time, self.actor, "revoked", name)
        for name in new.granted:
            if name not in old.granted:
                yield records.AbilityChange(self.time, self.actor, "granted", name)
        for run in self.actor._runs:
            if (run.id, run.rule.name) not in old.runs:
                yield records.AbilityChange(
                    self.time, self.actor, "activated", run.rule.name, run.target, run.id
                )
                if any(pause.rule.target for pause in run.waits()):
                    yield records.AbilityChange(
                        self.time, self.actor, "targeting", run.rule.name, run.target, run.id
                    )

    def _cooldowns(self) -> Iterator[Record]:
        old, new = self.old.cooldowns, self.new.cooldowns
        for key, (name, charges, *_) in old.items():
            if key not in new:
                yield records.CooldownChange(
                    self.time, self.actor, "ready", name, 0.0, 0.0, charges
                )
        for key, now in new.items():
            if now != old.get(key):
                (name, charges, spent, _), cooldown = now, self.actor._cooldowns[key]
                had = old[key][2] if key in old else 0
                kind: records.CooldownKind = "retimed"
                if spent != had:
                    kind = "started" if spent > had else "recharged"
                times = cooldown.remaining(), cooldown.duration()
                yield records.CooldownChange(
                    self.time, self.actor, kind, name, *times, max(charges - spent, 0)
                )
