"""Explaining the instances of an effect, and why one is switched off."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from operator import attrgetter
from typing import TYPE_CHECKING

import attrs

from gas._classes import frozen
from gas.engine.actors.actor import Actor
from gas.engine.core.fields import Value
from gas.engine.core.instance import INHIBITED, by_age
from gas.engine.effects import ranking, rates
from gas.engine.effects.active_effect import ActiveEffect
from gas.engine.time.flicks import SECOND
from gas.engine.tooling import effects_of, kernel_of
from gas.errors import counted
from gas.explain.wording import Explanation, Wording, condition_text, number

if TYPE_CHECKING:
    from gas.explain.stats import StatExplanation


@frozen
class EffectInstance:
    """One lasting effect on an actor. `off` says why it is inhibited, if it is."""

    effect: str
    source: Actor
    stacks: int
    level: float
    remaining: float
    vars: Mapping[str, Value]
    off: str | None
    slot: str | None = None
    rate: float = 1.0
    rate_factors: tuple[tuple[str, float], ...] = ()  # from the `effect_rates` of other effects
    stack_times: tuple[tuple[float, int], ...] = ()  # seconds left, and how many stacks have those
    bound_to: tuple[tuple[str, Actor], ...] = ()  # each aura, effect or ability, with its holder
    cooling: tuple[tuple[int, float], ...] = ()  # triggers on cooldown, by index, with seconds left
    inside: tuple[Actor, ...] | None = None  # the actors in its aura

    def text(self, say: Wording) -> str:
        notes = [f"{self.effect} from {say(self.source)}"]
        if self.slot is not None:
            notes.append(f"in slot {self.slot}")
        for name, holder in self.bound_to:
            notes.append(f"bound to {name} on {say(holder)}")
        if self.stacks > 1:
            notes.append(counted(self.stacks, "stack"))
        if self.level != 1:
            notes.append(f"level {number(self.level)}")
        if math.isfinite(self.remaining):
            notes.append(f"{number(self.remaining)} left")
        for left, count in self.stack_times[:-1]:
            notes.append(f"{count} ending in {number(left)}")
        for index, left in self.cooling:
            notes.append(f"triggers[{index}] ready in {number(left)}")
        if self.rate != 1:
            notes.append(f"at rate {number(self.rate)}" if self.rate else "paused")
        for name, factor in self.rate_factors:
            notes.append(f"rate x {number(factor)} from {name}")
        return ", ".join(notes)


@attrs.frozen(repr=False)
class EffectExplanation(Explanation):
    """The instances of one effect on an actor, oldest first."""

    actor: Actor
    effect: str
    instances: tuple[EffectInstance, ...]
    stats: tuple[StatExplanation, ...] = ()  # the numbers with which the actor would apply it

    def lines(self, say: Wording) -> Iterator[str]:
        count = counted(len(self.instances), "instance")
        yield f"{say(self.actor)} has {count} of {self.effect}"
        for each in self.instances:
            values = f" ({say(each.vars)})" if each.vars else ""
            yield f"  {each.text(say)}{values}" + (f"; off: {each.off}" if each.off else "")
            if each.inside is not None:
                yield f"    inside its aura: {', '.join(map(say, each.inside)) or 'nobody'}"
        if any(each.modifiers for each in self.stats):
            yield f"when {say(self.actor)} applies {self.effect}"
            for stat in self.stats:
                yield from stat.lines(say)


def instance_of(effect: ActiveEffect) -> EffectInstance:
    return EffectInstance(
        effect.rule.name,
        effect.source,
        effect.stacks,
        effect.level,
        effect.remaining(),
        dict(effect.vars),
        _inhibition(effect),
        effect.slot.name if effect.slot else None,
        effect.rate(),
        _rate_factors(effect) if effect.rule.rate_affected else (),
        _stack_times(effect) if effect.stack_ends else (),
        _bound_to(effect) if effect.binders else (),
        _cooling(effect) if effect.ready else (),
        tuple(sorted(effect.aura.inside, key=attrgetter("id"))) if effect.aura else None,
    )


def _rate_factors(effect: ActiveEffect) -> tuple[tuple[str, float], ...]:
    return tuple((other.rule.name, factor) for other, factor in rates.factors_on(effect))


def _stack_times(effect: ActiveEffect) -> tuple[tuple[float, int], ...]:
    return tuple((effect.seconds_until(due), count) for due, count in effect.stack_ends)


def _bound_to(effect: ActiveEffect) -> tuple[tuple[str, Actor], ...]:
    return tuple((each.rule.name, each.owner) for each in sorted(effect.binders, key=by_age))


def _cooling(effect: ActiveEffect) -> tuple[tuple[int, float], ...]:
    ready, now = sorted(effect.ready.items()), effect.clock_reading()
    return tuple((index, (due - now) / SECOND) for index, due in ready if due > now)


def _inhibition(effect: ActiveEffect) -> str | None:
    if effect.state != INHIBITED:
        return None
    rule, owner = effect.rule, effect.owner
    if rule.active_while and not rule.active_while(effect):
        written = kernel_of(owner).rules.pack.effects[rule.name].active_while
        return f"`active_while` does not hold: {condition_text(written)}"
    if suppressor := effect.suppressor():
        return f"{suppressor.rule.name} suppresses it"
    winners = [each.rule.name for each in sorted(ranking.winners(effect), key=by_age)]
    return f"only the strongest is active: {', '.join(dict.fromkeys(winners))}"


def explain_effect(actor: Actor, name: str) -> EffectExplanation:
    rule = kernel_of(actor).rules.effects.named(name)
    instances = tuple(instance_of(each) for each in effects_of(actor) if each.rule is rule)
    return EffectExplanation(actor, rule.name, instances)
