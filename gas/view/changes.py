"""Turning the records of one operation into rows."""

from __future__ import annotations

from collections.abc import Sequence

from gas.engine import tooling
from gas.engine.actions.records import CommandChange, MontageChange
from gas.engine.events.observations import BaseWrite
from gas.engine.listeners.records import (
    AbilityChange,
    ActorChange,
    AttributeChange,
    ClockChange,
    CooldownChange,
    EffectChange,
    GameplayEvent,
    Record,
    Refused,
    TagChange,
)
from gas.engine.time.flicks import SECOND
from gas.engine.tooling import Actor, is_alive, kernel_of, values_of
from gas.explain import explain
from gas.explain.wording import Wording
from gas.view import tracks
from gas.view.steps import WORLD_ID, Row
from gas.view.tracks import NO_DETAIL, Tracks, attempt, ended


class Changes:
    """The world has settled by now, so each row gives a track's state after the operation.

    Writes to the attribute `health` are hits.
    """

    def __init__(self, reader: Tracks, health: str, records: Sequence[Record]) -> None:
        self.rows: list[Row] = []
        self.spawned: list[Actor] = []
        self.despawned: list[Actor] = []
        self._reader, self._health = reader, health
        self._values: dict[tuple[Actor, str], None] = {}
        self._tags: dict[tuple[Actor, str], int] = {}  # changes that no tag below accounts for
        self._choosers: dict[Actor, None] = {}  # whose priority lists may now choose otherwise
        self._inner_events: set[int] = set()
        for record in records:
            self._note(record)
        for actor, name in self._values:
            if name in values_of(actor):
                self.rows.append(reader.value(actor, name))
        self.rows += [tracks.tag(*held) for held, change in self._tags.items() if change]
        for actor in filter(is_alive, self._choosers):
            self.rows += tracks.priority_list(actor)

    def _note(self, record: Record) -> None:
        match record:
            case BaseWrite():
                self._write(record)
            case AttributeChange():
                for name in (record.attribute, *self._reader.values.readers[record.attribute]):
                    self._values[record.actor, name] = None
            case EffectChange():
                self._effect(record)
            case TagChange():
                self._tag(record)
            case MontageChange():
                self._montage(record)
            case GameplayEvent():
                self._event(record)
            case AbilityChange():
                self._ability(record)
            case CommandChange():
                self._press(record)
            case CooldownChange():
                self._cooldown(record)
            case ActorChange(kind="clock"):
                self.rows.append(tracks.own_clock(record.actor, record.rate))
            case ActorChange():
                (self.spawned if record.kind == "spawned" else self.despawned).append(record.actor)
            case ClockChange():
                self.rows.append(tracks.hand_clock(_id(record.actor), record.clock, record.new))
            case Refused():
                why = attempt(explain, record.actor, record)
                detail = {"of": record.kind, "reason": Wording().reasons(record.reasons)}
                self.rows.append(Row("refusal", record.actor.id, None, record.name, detail, why))

    def _write(self, write: BaseWrite) -> None:
        actor, cause = write.actor, write.cause
        assert actor is not None
        if write.new != write.old:  # Under an override, only the explanation changes.
            self._values[actor, write.attribute] = None
        is_wasted_healing = write.new == write.old < write.wanted
        if write.attribute == self._health and not is_wasted_healing:
            ability, effect = (cause.ability, cause.effect) if cause else (None, None)
            detail = {
                "amount": write.new - write.old,
                "source": _id(write.source),
                "ability": ability,
                "caster": _id(cause.caster if cause else None),
            }
            name = ability or effect or (cause and cause.event) or ""
            self.rows.append(Row("hit", actor.id, None, name, {**detail, "effect": effect}, write))

    def _effect(self, change: EffectChange) -> None:
        actor, name = change.actor, change.effect
        if change.id is None:
            return
        if change.kind == "ticked":
            self.rows.append(Row("tick", actor.id, None, name, {"of": change.id}))
            return
        for attribute in sorted(self._reader.values.modified_by.get(name, ())):
            self._values[actor, attribute] = None
        if change.kind == "ended":
            self.rows.append(ended("effect", actor, change.id, name, change.reason))
        elif held := next((e for e in tooling.effects_of(actor) if e.id == change.id), None):
            self.rows.append(tracks.effect(held))

    def _tag(self, change: TagChange) -> None:
        parent, step = change.tag.rpartition(".")[0], change.new - change.old
        for name, share in ((change.tag, step), (parent, -step)):
            if name:
                self._tags[change.actor, name] = self._tags.get((change.actor, name), 0) + share

    def _montage(self, change: MontageChange) -> None:
        actor = change.actor
        if change.kind in ("notify", "section"):
            detail = {"of": change.kind, "run": change.id, "montage": change.montage}
            self.rows.append(Row("notify", actor.id, None, change.name, detail))
        else:
            reason = None if change.kind == "opened" else change.reason or ""
            self.rows.append(tracks.window(actor, change.id, change.montage, change.name, reason))

    def _event(self, event: GameplayEvent) -> None:
        if id(event) not in self._inner_events:
            self._inner_events.update(map(id, event.caused))
            detail = {"off": "cancelled"} if event.cancelled else NO_DETAIL
            self.rows.append(Row("event", _id(event.actor), None, event.tag, detail, event))

    def _ability(self, change: AbilityChange) -> None:
        actor, run, name = change.actor, change.id, change.ability
        if run is not None and change.kind == "activated":
            self.rows.append(self._reader.ability(actor, run, name, change.target))
        elif run is not None and change.kind == "ended":
            self.rows.append(ended("ability", actor, run, name, change.reason))
            self._choosers[actor] = None

    def _press(self, change: CommandChange) -> None:
        actor, buffer = change.actor, tooling.buffer_of(change.actor)
        if change.outcome:
            rule = kernel_of(actor).rules.commands.get(change.command)
            detail = {
                "ended": change.outcome,
                "ability": change.ability,
                "reason": Wording().reasons(change.reasons),
                "ttl": ((rule and rule.fixed_ttl) or 0) / SECOND,
            }
            self.rows.append(Row("press", actor.id, change.id, change.command, detail, change))
        elif buffer and (held := next((p for p in buffer.presses if p.id == change.id), None)):
            self.rows.append(tracks.press(held))

    def _cooldown(self, change: CooldownChange) -> None:
        actor, name = change.actor, change.name
        for held in tooling.cooldowns_of(actor).values():
            if name == (held.rule.tag or held.rule.ability):
                self.rows.append(tracks.cooldown(held))
                return
        self.rows.append(ended("cooldown", actor, name, name, "ready"))
        self._choosers[actor] = None


def _id(actor: Actor | None) -> int:
    return WORLD_ID if actor is None else actor.id
