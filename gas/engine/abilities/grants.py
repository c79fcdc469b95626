"""Granting and revoking abilities, and starting those that start by themselves."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from gas.engine.abilities.activation import activate, consider, launch, runs_of
from gas.engine.abilities.rules import AbilityRule
from gas.engine.actors.actor import Actor
from gas.engine.attributes.channels import watch
from gas.engine.core.fields import (
    saved,
    stateful,
)
from gas.engine.core.helpers import helper
from gas.engine.core.instance import ACTIVE, Instance, notify
from gas.engine.core.journal import ABSENT, EMPTY, put_entry
from gas.engine.formula.changes import ABILITIES_CHANGE
from gas.engine.listeners.records import ABILITIES, AbilityChange, GameplayEvent
from gas.errors import GasError

if TYPE_CHECKING:
    from gas.engine.effects.active_effect import ActiveEffect


@stateful()
class Standby(Instance):
    """Starts a granted ability that is passive, or is activated by events and tags."""

    rule: AbilityRule = saved(key="name", visible_to="owner")

    def hook_up(self) -> None:
        for key in self.rule.activated_by:
            self.link(self.owner, key, (self.rule,))

    def read_conditions(self) -> None:
        if self.rule.allowed:
            self.rule.allowed(self)

    @property
    def level(self) -> float:
        return max(self.owner._abilities[self.rule.name])

    def wake(self) -> None:
        rule, owner = self.rule, self.owner
        if not self.state or not rule.allowed or owner._kernel.muted:
            return
        if owner._kernel.defer(self.wake):
            return
        running = runs_of(owner, rule)
        if not rule.allowed(self):
            for run in running:
                run.end("interrupted")
        elif not running:
            run, amounts, reasons = consider(owner, rule, owner, EMPTY)
            if not reasons:
                self.unlink()  # Having been refused once must not restart it when it finishes.
                rule.allowed(self)
                launch(run, amounts)
            if reasons or rule.cooldowns:
                for key in (ABILITIES_CHANGE, *rule.costs):
                    watch(self, owner, key)

    def hear(self, event: GameplayEvent, payload: Any) -> None:
        signature = self.rule.signature
        names = signature.required + signature.optional
        given = {name: event.fields[name] for name in names if name in event.fields}
        activate(self.owner, self.rule, self.owner, given, event)

    def __repr__(self) -> str:
        return f"{self.rule.name} on {self.owner}"


def stand_by(actor: Actor, rule: AbilityRule) -> None:
    standby = Standby()
    standby.rule = rule
    standby.begin(actor)
    put_entry(actor._kernel.log, actor, "_standby", rule.name, standby)
    standby.hook_up()
    actor._kernel.woken.append(standby.wake)


def _set_grants(actor: Actor, rule: AbilityRule, levels: tuple[float, ...]) -> None:
    kernel, had = actor._kernel, rule.name in actor._abilities
    put_entry(kernel.log, actor, "_abilities", rule.name, levels or ABSENT)
    notify(actor, ABILITIES_CHANGE)
    if had == bool(levels):
        return
    if actor._subscribed_topics & ABILITIES:
        kind = "revoked" if had else "granted"
        kernel.notices.append(AbilityChange(kernel.seconds, actor, kind, rule.name))
    if rule.name in actor._standby:
        actor._standby[rule.name].retire()
        put_entry(kernel.log, actor, "_standby", rule.name, ABSENT)
    elif levels and (rule.allowed or rule.activated_by):
        stand_by(actor, rule)


@helper
def grant(actor: Actor, rule: AbilityRule, level: float) -> None:
    _set_grants(actor, rule, (*actor._abilities.get(rule.name, ()), level))


def _lent_levels(actor: Actor, rule: AbilityRule) -> list[float]:
    """The grants that active effects hold."""
    return [
        effect.level if level is None else level
        for effect in actor._effects
        for ability, level, _ in effect.rule.abilities
        if ability is rule and effect.state == ACTIVE
    ]


def _own_levels(actor: Actor, rule: AbilityRule) -> list[float]:
    levels = list(actor._abilities.get(rule.name, ()))
    for level in _lent_levels(actor, rule):
        if level in levels:
            levels.remove(level)
    return levels


@helper
def revoke(
    actor: Actor, rule: AbilityRule, level: float | None = None, cancel: bool = True
) -> bool:
    """Take back an effect's grant at `level`, or else the newest that no effect holds."""
    levels = list(actor._abilities.get(rule.name, ()))
    candidates = _own_levels(actor, rule) if level is None else [level]
    if not candidates or candidates[-1] not in levels:
        return False
    levels.remove(candidates[-1])
    _set_grants(actor, rule, tuple(levels))
    if not levels and (cancel or rule.allowed):
        for run in runs_of(actor, rule):
            run.end("revoked")
    return True


def set_ability_level(actor: Actor, rule: AbilityRule, level: float) -> None:
    own = len(_own_levels(actor, rule))
    if not own:
        raise GasError(f"{actor} has {rule.name} only from an effect; set that effect's level")
    _set_grants(actor, rule, (*(level,) * own, *_lent_levels(actor, rule)))


def follow_level(effect: ActiveEffect, old: float) -> None:
    """Move the grants of an active effect to its new level."""
    for rule, own_level, _ in effect.rule.abilities if effect.owner._alive else ():
        if own_level is None:
            grant(effect.owner, rule, effect.level)
            revoke(effect.owner, rule, old)


def follow_effect(effect: ActiveEffect, holding: bool) -> None:
    """Grant or revoke an effect's abilities."""
    owner = effect.owner
    for rule, own_level, on_revoke in effect.rule.abilities if owner._alive else ():
        level = effect.level if own_level is None else own_level
        if holding:
            grant(owner, rule, level)
        elif on_revoke != "keep":
            revoke(owner, rule, level, on_revoke == "cancel")
