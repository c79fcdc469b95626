"""Explaining the instances of an effect, and why one is switched off."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from typing import Any

from attrs import frozen

from gas.engine.actors.actor import Actor
from gas.engine.core.instance import ACTIVE, INHIBITED, hooked
from gas.engine.effects.active_effect import ActiveEffect
from gas.errors import counted
from gas.explain.wording import Explanation, Wording, condition_text, number


@frozen
class EffectInstance:
    """One lasting effect on an actor. `off` says why it is inhibited, if it is."""

    effect: str
    source: Actor
    stacks: int
    level: float
    remaining: float
    vars: Mapping[str, Any]
    off: str | None

    def text(self, say: Wording) -> str:
        notes = [f"{self.effect} from {say(self.source)}"]
        if self.stacks > 1:
            notes.append(counted(self.stacks, "stack"))
        if self.level != 1:
            notes.append(f"level {number(self.level)}")
        if math.isfinite(self.remaining):
            notes.append(f"{number(self.remaining)} left")
        return ", ".join(notes)


@frozen(repr=False)
class EffectExplanation(Explanation):
    """The instances of one effect on an actor, oldest first."""

    actor: Actor
    effect: str
    instances: tuple[EffectInstance, ...]

    def lines(self, say: Wording) -> Iterator[str]:
        count = counted(len(self.instances), "instance")
        yield f"{say(self.actor)} has {count} of {self.effect}"
        for each in self.instances:
            values = f" ({say(each.vars)})" if each.vars else ""
            yield f"  {each.text(say)}{values}" + (f"; off: {each.off}" if each.off else "")


def instance_of(effect: ActiveEffect) -> EffectInstance:
    about = (effect.source, effect.stacks, effect.level, effect.remaining(), dict(effect.vars))
    return EffectInstance(effect.rule.name, *about, _inhibition(effect))


def _inhibition(effect: ActiveEffect) -> str | None:
    if effect.state != INHIBITED:
        return None
    rule, owner = effect.rule, effect.owner
    if rule.active_while and not rule.active_while(effect):
        written = owner._kernel.rules.pack.effects[rule.name].active_while
        return f"`active_while` does not hold: {condition_text(written)}"
    winners = [each.rule.name for each in hooked(owner, rule.rank_key) if each.state == ACTIVE]
    return f"only the strongest is active: {', '.join(dict.fromkeys(winners))}"


def explain_effect(actor: Actor, name: str) -> EffectExplanation:
    rule = actor._kernel.rules.effects.named(name)
    instances = tuple(instance_of(each) for each in actor._effects if each.rule is rule)
    return EffectExplanation(actor, rule.name, instances)
