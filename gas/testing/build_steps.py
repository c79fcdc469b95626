"""The steps for builds: slots, attribute sets, auras, priority lists and tooltips."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from gas.api.tooltips import find_owner
from gas.definitions.tasks import EffectEntry
from gas.errors import GasError
from gas.testing import expectations
from gas.testing.definitions import Step
from gas.testing.planner import Planner
from gas.testing.play import Action, Getter, Play
from gas.testing.verbs import as_actors, verb

Entries = Sequence[str | EffectEntry]


def _entry(p: Planner, written: str | EffectEntry) -> Getter[dict[str, object]]:
    entry = EffectEntry(effect=written) if isinstance(written, str) else written
    rule = p.rules.effects.get(entry.effect)
    with p.checking():
        p.catalog.named("effect", entry.effect)
        if p.content.effects[entry.effect].duration is None:
            raise GasError(f"{entry.effect} is instant, so it cannot be equipped")
    level = p.number("level", entry.level, 1.0)
    params = p.params(entry.params, rule.signature if rule else None)
    return lambda play: {"effect": entry.effect, "level": level(play), "params": params(play)}


def _entries(p: Planner, key: str, written: Entries) -> Getter[list[dict[str, object]]]:
    getters = []
    for index, each in enumerate(written):
        with p.inside(key, index):
            getters.append(_entry(p, each))
    return lambda play: [get(play) for get in getters]


def plan_equipment(p: Planner, name: str, slots: Mapping[str, Entries]) -> Action:
    """Fill the slots of the scenario's actor `name`, which has just spawned."""
    with p.inside("equipped"):
        getters = {slot: _entries(p, slot, written) for slot, written in slots.items()}

    def act(play: Play) -> None:
        for slot, entries in getters.items():
            if not (result := play.actors[name].equip(slot, entries(play))):
                raise GasError(f"{slot} was refused ({'; '.join(map(str, result.reasons))})")

    return act


@verb("equip", "effects on refused")
def _equip(p: Planner, step: Step, slot: str) -> Action:
    if not step.effects:
        p.report(("equip",), "`equip` names the slot, and needs `effects` to put in it")
    on, entries = p.actor("on", step.on), _entries(p, "effects", step.effects)
    return expectations.refusable(p, step, slot, lambda play: on(play).equip(slot, entries(play)))


@verb("unequip", "on")
def _unequip(p: Planner, step: Step, slot: str) -> Action:
    on = p.actor("on", step.on)

    def act(play: Play) -> None:
        if not on(play).unequip(slot):  # A slot's name is any text, so only this finds a typo.
            raise GasError(f"the slot {slot!r} holds nothing")

    return act


@verb("add_attribute_set", "on")
@verb("remove_attribute_set", "on")
def _change_sets(p: Planner, step: Step, name: str) -> Action:
    call = "remove_attribute_set" if step.add_attribute_set is None else "add_attribute_set"
    with p.checking(call):
        p.rules.attribute_sets.named(name)
    on = p.actor("on", step.on)
    return lambda play: getattr(on(play), call)(name)


@verb("enter", "on target")
@verb("leave", "on target")
def _cross_aura(p: Planner, step: Step, name: str) -> Action:
    call = "leave" if step.enter is None else "enter"
    if p.named(call, "effect", name) and p.content.effects[name].aura is None:
        p.report((call,), f"{name} has no `aura`")
    if step.target is None:
        p.report((), f"`{call}` needs a `target`: the actor that crosses the aura's edge")
    on, target = p.actor("on", step.on), p.actor("target", step.target)

    def act(play: Play) -> None:
        if not (auras := on(play).find_effects(name)):
            raise GasError(f"{play.text(on(play))} does not have {name}")
        for aura in auras:
            getattr(aura, call)(target(play))

    return act


@verb("follow", "by target")
def _follow(p: Planner, step: Step, name: str) -> Action:
    with p.checking("follow"):
        p.rules.priority_lists.named(name)
    by, target = p.actor("by", step.by), p.formula(("target",), step.target or "[]")
    return lambda play: by(play).follow(name, as_actors(target(play)))


@verb("stop_following")
def _stop_following(p: Planner, step: Step, written: str) -> Action:
    actor = p.actor("stop_following", written)
    return lambda play: actor(play).stop_following()


@verb("expect_tooltip", "text by target level params")
def _expect_tooltip(p: Planner, step: Step, name: str) -> Action:
    with p.checking("expect_tooltip"):
        find_owner(p.rules, name)
    if step.text is None:
        p.report((), "`expect_tooltip` needs the `text` to expect")
    by, target = p.actor("by", step.by), p.optional_actor("target", step.target)
    level, params = p.optional_number("level", step.level), p.params(step.params, None)
    path = p.path
    p.expectations += 1

    def check(play: Play) -> None:
        play.checks += 1
        text = by(play).tooltip(name, target(play), level=level(play), params=params(play) or None)
        if text != step.text:
            play.miss(path, f"the tooltip of {name}", repr(step.text), repr(text))

    return check
