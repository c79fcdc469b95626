"""Equipping: named slots that each hold some lasting effects.

A slot has no state of its own. Each equipped effect knows its slot, so one that ends leaves it.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from gas.engine.actors.actor import Actor
from gas.engine.attributes.changes import merge_changes
from gas.engine.core.fields import Values
from gas.engine.core.helpers import helper
from gas.engine.core.journal import put
from gas.engine.core.results import DESPAWNED, Allowed, Refusal
from gas.engine.effects.active_effect import ActiveEffect, Slot
from gas.engine.effects.application import own_level, refuse
from gas.engine.effects.rules import EffectRule
from gas.errors import GasError

NOT_LASTING = " is instant, so it cannot be equipped; give it a `duration`"


@helper
class Entry(NamedTuple):
    rule: EffectRule
    level: float
    params: Values


def slots_of(actor: Actor) -> dict[str, list[ActiveEffect]]:
    """The effects in each slot that holds any, in the order that they were listed."""
    slots: dict[str, list[ActiveEffect]] = {}
    equipped = [(each.slot, each.id, each) for each in actor._effects if each.slot]
    for slot, _, effect in sorted(equipped):
        slots.setdefault(slot.name, []).append(effect)
    return slots


def entry_of(effect: ActiveEffect) -> Entry:
    """What another actor would equip to get the same: its params, and the vars that it rolled."""
    assert effect.slot
    kept = {*effect.slot.given, *effect.rule.rolled}
    params = {name: value for name, value in sorted(effect.vars.items()) if name in kept}
    return Entry(effect.rule, effect.slot.level, params)


def _is_unchanged(entry: Entry, effect: ActiveEffect) -> bool:
    """An entry may leave out what its effect rolled for itself."""
    assert effect.slot
    wanted: Mapping[str, object] = entry.params
    if effect.slot.level != entry.level or not wanted.items() <= effect.vars.items():
        return False
    kept = entry_of(effect).params.keys()
    return wanted.keys() <= kept and kept & effect.slot.given <= wanted.keys()


@helper
def equip(owner: Actor, name: str, entries: Sequence[Entry]) -> Allowed | Refusal:
    """Make a slot hold `entries`. If one is refused, nothing changes."""
    for entry in entries:
        if entry.rule.instant:
            raise GasError(entry.rule.name + NOT_LASTING)
    if not owner._alive:
        return Refusal(entries[0].rule.name if entries else name, (DESPAWNED,))
    kernel = owner._kernel
    savepoint, first_notice = kernel.savepoint(), len(kernel.notices)
    # What would end or start for the lack of an outgoing effect waits for the incoming ones.
    outer = kernel.held
    put(kernel.log, kernel, "held", ())
    outgoing, incoming = _differences(owner, name, entries)
    for effect in outgoing:
        effect.end("unequipped")
    kernel.react()
    for slot, (rule, level, params) in incoming:
        result = rule.apply(owner, owner, own_level(rule, owner, level), params, 1, slot)
        if isinstance(result, Refusal):
            kernel.undo(savepoint)
            return refuse(rule, owner, owner, *result.reasons)
        kernel.react()
    kernel.woken += kernel.held or ()
    put(kernel.log, kernel, "held", outer)
    merge_changes(kernel.notices, first_notice)
    return Allowed(name)


@helper
def equip_more(owner: Actor, name: str, entries: Sequence[Entry]) -> Allowed | Refusal:
    """Put `entries` after those that a slot holds."""
    return equip(owner, name, [*map(entry_of, slots_of(owner).get(name, ())), *entries])


def _differences(
    owner: Actor, name: str, entries: Sequence[Entry]
) -> tuple[list[ActiveEffect], list[tuple[Slot, Entry]]]:
    """The effects that must go and the entries that must come. The rest move to their places."""
    owner._kernel.spend_on_crowd(len(owner._effects))
    worn = [each for each in owner._effects if each.slot and each.slot.name == name]
    unmatched: dict[EffectRule, list[ActiveEffect]] = {}
    for effect in worn:
        unmatched.setdefault(effect.rule, []).append(effect)
    incoming, kept = [], set()
    for position, entry in enumerate(entries):
        alike = unmatched.get(entry.rule, [])
        owner._kernel.spend_on_crowd(len(alike))
        same = next(filter(partial(_is_unchanged, entry), alike), None)
        if same and same.slot:
            alike.remove(same)
            kept.add(same)
            if same.slot.position != position:
                put(owner._kernel.log, same, "slot", same.slot._replace(position=position))
        else:
            incoming.append((Slot(name, position, entry.level, tuple(sorted(entry.params))), entry))
    return [each for each in worn if each not in kept], incoming
