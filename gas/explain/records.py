"""What each kind of record says, in words."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from functools import singledispatch

from attrs import fields

from gas.engine.actions.records import CommandChange, MontageChange
from gas.engine.events.observations import BaseWrite, EventEdit
from gas.engine.listeners.records import (
    AbilityChange,
    ActorChange,
    AttributeChange,
    ClockChange,
    CooldownChange,
    EffectChange,
    GameplayCue,
    GameplayEvent,
    Record,
    Refused,
    TagChange,
    TriggerFired,
)
from gas.errors import counted
from gas.explain.wording import Wording, number, signed

_PRESS_STATES = {
    "refused": "waits",
    "replaced": "was replaced by a newer press",
    "overtaken": "was overtaken by a later press",
    "overflowed": "was pushed out of a full buffer",
    "flushed": "was flushed",
    "rejected": "was rejected",
    "stored": "was stored",
    "recognised": "was recognised",
    "pressed": "was pressed",
}


def _notes(*notes: object) -> str:
    text = ", ".join(str(note) for note in notes if note)
    return f" ({text})" if text else ""


def _other(word: str, party: object, record: Record, say: Wording) -> str:
    """Names a second party, unless it is the record's own actor."""
    return "" if party is None or party is record.actor else f" {word} {say(party)}"


@singledispatch
def happening(record: Record, say: Wording) -> str:
    """What a record says happened. A class with no wording of its own lists its fields."""
    title = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", type(record).__name__).lower()
    own = (each.name for each in fields(type(record)) if not hasattr(fields(Record), each.name))
    values = {name: getattr(record, name) for name in own}
    return title + _notes(say({name: item for name, item in values.items() if item is not None}))


@happening.register
def _attribute(record: AttributeChange, say: Wording) -> str:
    change = f"{number(record.old)} -> {number(record.new)} ({signed(record.new - record.old)})"
    return f"{record.attribute} {change}{_other('by', record.source, record, say)}"


@happening.register
def _write(record: BaseWrite, say: Wording) -> str:
    wanted = _notes(record.wanted != record.new and f"wanted {number(record.wanted)}")
    change = f"{number(record.old)} -> {number(record.new)}{wanted}"
    return f"base of {record.attribute} {change}{_other('by', record.source, record, say)}"


@happening.register
def _edit(record: EventEdit, say: Wording) -> str:
    edits = _notes(say.edits(record.before, record.after))
    editor = f" by {record.cause.effect or record.cause.ability}" if record.cause else ""
    return (
        f"event {record.event.tag} {'cancelled' if record.cancelled else 'edited'}{editor}{edits}"
    )


@happening.register
def _tag(record: TagChange, say: Wording) -> str:
    if record.gained:
        return f"tag {record.tag} gained{_notes(record.new > 1 and f'count {record.new}')}"
    if record.lost:
        return f"tag {record.tag} lost"
    return f"tag {record.tag} count {record.old} -> {record.new}"


@happening.register
def _effect(record: EffectChange, say: Wording) -> str:
    arrives = record.kind in ("applied", "stacked")
    timed = record.id is not None and math.isfinite(record.remaining)
    notes = _notes(
        record.reason,
        (record.stacks > 1 or record.kind == "stacked") and counted(record.stacks, "stack"),
        timed and (arrives or record.kind == "retimed") and f"{number(record.remaining)} left",
    )
    source = _other("by", record.source, record, say) if arrives else ""
    return f"effect {record.effect} {record.kind}{source}{notes}"


@happening.register
def _ability(record: AbilityChange, say: Wording) -> str:
    target = _other("on", record.target, record, say) if record.kind == "activated" else ""
    return f"ability {record.ability} {record.kind}{target}{_notes(record.reason)}"


@happening.register
def _cooldown(record: CooldownChange, say: Wording) -> str:
    waiting = record.kind != "ready"
    notes = _notes(
        waiting and f"{number(record.remaining)} left",
        waiting and record.charges and f"{counted(record.charges, 'charge')} ready",
    )
    return f"cooldown {record.name} {record.kind}{notes}"


@happening.register
def _refused(record: Refused, say: Wording) -> str:
    source = _other("from", record.source, record, say)
    return f"{record.kind} {record.name}{source} refused ({say.reasons(record.reasons)})"


@happening.register
def _actor(record: ActorChange, say: Wording) -> str:
    if record.kind == "clock":
        return f"clock rate {number(record.rate)}"
    return record.kind + _other("by", record.source, record, say)


@happening.register
def _clock(record: ClockChange, say: Wording) -> str:
    return f"clock {record.clock} {number(record.old)} -> {number(record.new)}"


@happening.register
def _trigger(record: TriggerFired, say: Wording) -> str:
    edits = say.edits(record.before, record.after)
    return f"trigger of {record.name} {record.timing} {record.event}{_notes(edits)}"


@happening.register
def _event(record: GameplayEvent, say: Wording) -> str:
    source = _other("from", record.source, record, say)
    given, final = record.given or record.fields, record.fields
    values = [say.edits(given, {name: item}) or say({name: item}) for name, item in final.items()]
    return f"event {record.tag}{source}{_notes(*values, record.cancelled and 'cancelled')}"


@happening.register
def _cue(record: GameplayCue, say: Wording) -> str:
    notes = _notes(
        record.magnitude and f"magnitude {number(record.magnitude)}",
        record.stacks > 1 and counted(record.stacks, "stack"),
        say(record.params),
    )
    phase = "" if record.phase == "burst" else f" {record.phase}"
    return f"cue {record.tag}{phase}{_other('from', record.source, record, say)}{notes}"


def press_state(kind: str, reasons: Sequence[object], say: Wording) -> str:
    return _PRESS_STATES.get(kind, kind) + _notes(say.reasons(reasons))


@happening.register
def _command(record: CommandChange, say: Wording) -> str:
    ability = f" {record.ability}" if record.ability else ""
    return f"{record.command} #{record.id} {press_state(record.kind, record.reasons, say)}{ability}"


@happening.register
def _montage(record: MontageChange, say: Wording) -> str:
    if record.kind in ("notify", "section"):
        return f"{record.kind} {record.name} of {record.montage}"
    return f"window {record.name} of {record.montage} {record.kind}{_notes(record.reason)}"
