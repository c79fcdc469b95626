"""Granting and revoking abilities, and starting those that start by themselves."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from gas.engine.abilities.activation import Run, activate, consider, launch
from gas.engine.abilities.levels import (
    base_level,
    lenders_key,
    lent_levels,
    level_of,
    own_levels,
)
from gas.engine.abilities.requirements import runs_of
from gas.engine.abilities.rules import AbilityRule
from gas.engine.actors.actor import Actor
from gas.engine.attributes.channels import watch
from gas.engine.core.fields import (
    saved,
    stateful,
)
from gas.engine.core.helpers import helper
from gas.engine.core.instance import Instance, notify
from gas.engine.core.journal import EMPTY, drop_item, put, put_item
from gas.engine.core.operations import Arg, operation
from gas.engine.formula.changes import ABILITIES_CHANGE, EFFECTS_CHANGE
from gas.engine.listeners.records import ABILITIES, AbilityChange, AbilityKind, GameplayEvent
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
        return level_of(self.owner, self.rule)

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
                if self.links:  # Having been refused once must not restart it when it finishes.
                    self.unlink()
                    rule.allowed(self)
                launch(run, amounts)
            if reasons or rule.cooldowns:
                self.watch_obstacles()

    def watch_obstacles(self) -> None:
        """Be woken by whatever could let a passive start that could not."""
        rule = self.rule
        for key in (ABILITIES_CHANGE, *rule.costs, *[EFFECTS_CHANGE] * rule.modifiable):
            watch(self, self.owner, key)

    def hear(self, event: GameplayEvent, payload: object) -> None:
        signature = self.rule.signature
        names = signature.required + signature.optional
        given = {name: event.fields[name] for name in names if name in event.fields}
        if "by" in signature.optional and event.tag.startswith("Gas."):
            given.pop("by", None)  # A pack's own name hides the built-in field.
        activate(self.owner, self.rule, self.owner, given, event)

    def __repr__(self) -> str:
        return f"{self.rule.name} on {self.owner}"


def stand_by(actor: Actor, rule: AbilityRule) -> None:
    standby = Standby()
    standby.rule = rule
    standby.begin(actor)
    if actor._standby is EMPTY:
        put(actor._kernel.log, actor, "_standby", {rule.name: standby})
    else:
        put_item(actor._kernel.log, actor._standby, rule.name, standby)
    if rule.activated_by:
        standby.hook_up()
    actor._kernel.woken.append(standby.wake)


def _set_entry(actor: Actor, field: str, shared: object, name: str, value: object) -> None:
    """Set a key of one of the actor's tables, or with None drop it. A shared table is copied."""
    log, table = actor._kernel.log, getattr(actor, field)
    if table is shared or table is EMPTY:
        put(log, actor, field, table := dict(table))
    if value is not None:
        put_item(log, table, name, value)
    elif name in table:
        drop_item(log, table, name)


def _set_grants(actor: Actor, rule: AbilityRule, levels: tuple[float, ...]) -> None:
    kernel, name = actor._kernel, rule.name
    had = name in actor._abilities
    _set_entry(actor, "_abilities", actor._kind.abilities, name, levels or None)
    if actor._hooks:
        notify(actor, ABILITIES_CHANGE)
    if had == bool(levels):
        return
    if levels:
        put(kernel.log, actor, "_grants_made", actor._grants_made + 1)
    _set_entry(actor, "_grant_order", EMPTY, name, actor._grants_made if levels else None)
    if actor._subscribed_topics & ABILITIES:
        kind: AbilityKind = "revoked" if had else "granted"
        kernel.notices.append(AbilityChange(kernel.seconds, actor, kind, name))
    if name in actor._standby:
        actor._standby[name].retire()
        _set_entry(actor, "_standby", EMPTY, name, None)
    elif levels and (rule.allowed or rule.activated_by):
        stand_by(actor, rule)


def _keep_only(actor: Actor, rule: AbilityRule, levels: list[float], cancel: bool = True) -> None:
    """Leave the actor these grants. With none, the ability's runs end."""
    _set_grants(actor, rule, tuple(levels))
    if not levels and actor._runs and (cancel or rule.allowed):
        kernel = actor._kernel
        for run in runs_of(actor, rule):
            if kernel.held is None or rule.allowed:
                run.end("revoked")
            else:  # A slot is being filled, and the new item may grant the ability too.
                put(kernel.log, kernel, "held", (*kernel.held, partial(_end_if_revoked, run)))


def _end_if_revoked(run: Run) -> None:
    actor = run.owner
    revoked = run.state and run.rule.name not in actor._abilities
    if revoked and not actor._kernel.defer(partial(_end_if_revoked, run)):
        run.end("revoked")


@helper
@operation("grant_ability", actor=Arg.LIVING, ability=Arg.ABILITY, level=Arg.NUMBER)
def grant(actor: Actor, rule: AbilityRule, level: float) -> None:
    _set_grants(actor, rule, (*actor._abilities.get(rule.name, ()), level))


@helper
@operation("revoke_ability", actor=Arg.LIVING, ability=Arg.ABILITY)
def revoke(
    actor: Actor, rule: AbilityRule, level: float | None = None, cancel: bool = True
) -> bool:
    """Take back an effect's grant at `level`, or else the newest that no effect holds."""
    levels = list(actor._abilities.get(rule.name, ()))
    if level is None and (own := own_levels(actor, rule)):
        levels.reverse()
        levels.remove(own[-1])
        levels.reverse()
    elif level is not None and level in levels:
        levels.remove(level)
    else:
        return False
    _keep_only(actor, rule, levels, cancel)
    return True


@operation("set_ability_level", actor=Arg.LIVING, ability=Arg.ABILITY, level=Arg.NUMBER)
def set_ability_level(actor: Actor, rule: AbilityRule, level: float) -> None:
    if not own_levels(actor, rule) and not base_level(actor, rule):
        raise GasError(f"{actor} has {rule.name} only from an effect; set that effect's level")
    _set_own_level(actor, rule, level)


@helper
def learn(actor: Actor, rule: AbilityRule, level: float) -> None:
    """Have the ability at this level of the actor's own. At 0 or less, only effects grant it."""
    if level > 0:
        _set_own_level(actor, rule, level)
    elif own_levels(actor, rule):
        _keep_only(actor, rule, lent_levels(actor, rule))


def _set_own_level(actor: Actor, rule: AbilityRule, level: float) -> None:
    count = len(own_levels(actor, rule)) or 1
    _set_grants(actor, rule, (*lent_levels(actor, rule), *(level,) * count))


def hook_lender(effect: ActiveEffect) -> None:
    """Let an effect be found from each ability that it grants."""
    for rule, _, _ in effect.rule.abilities:
        effect.link(effect.owner, lenders_key(rule))


def _lend(actor: Actor, rule: AbilityRule, level: float, on_revoke: str) -> None:
    """A grant that outlasts its effect is not repeated: the effect takes up the one it left."""
    levels = actor._abilities.get(rule.name, ())
    if on_revoke != "keep":
        _set_grants(actor, rule, (level, *levels))
    elif levels.count(level) < max(lent_levels(actor, rule).count(level), 1):
        _set_grants(actor, rule, (*levels, level))  # It will be the newest of the actor's own.


def follow_level(effect: ActiveEffect, old: float) -> None:
    """Move the grants of an active effect to its new level."""
    owner = effect.owner
    pairs = zip(effect.rule.loans(old), effect.rule.loans(effect.level), strict=True)
    for (rule, before, _), (_, after, on_revoke) in pairs if owner._alive else ():
        if before != after:
            _lend(owner, rule, after, on_revoke)
            revoke(owner, rule, before)


def follow_effect(effect: ActiveEffect, holding: bool) -> None:
    """Grant or revoke an effect's abilities."""
    owner = effect.owner
    for rule, level, on_revoke in effect.rule.loans(effect.level) if owner._alive else ():
        if holding:
            _lend(owner, rule, level, on_revoke)
        elif on_revoke != "keep":
            revoke(owner, rule, level, on_revoke == "cancel")
