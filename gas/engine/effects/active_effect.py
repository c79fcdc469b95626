"""The life of a lasting effect: inhibition and changes of stacks.

`compiler.life_code` writes the code that starts and ends it.
"""

from __future__ import annotations

from typing import Annotated, Final, NamedTuple

from gas.engine.abilities import grants
from gas.engine.abilities.rules import AbilityRule
from gas.engine.actors.actor import Actor
from gas.engine.attributes.cycles import refuse_cycle
from gas.engine.core.active_rule import AFFECTED, MAGNITUDES, ActiveRule, trim_bindings
from gas.engine.core.causes import Cause
from gas.engine.core.fields import Between, Count, Stacks, derived, saved, stateful
from gas.engine.core.helpers import helper
from gas.engine.core.instance import (
    ACTIVE,
    CLOCK_FACTORS,
    FOLLOWERS,
    IMMUNITIES,
    INHIBITED,
    hooked,
    notify,
)
from gas.engine.core.journal import EMPTY, put
from gas.engine.effects import auras, ranking
from gas.engine.effects.auras import Aura
from gas.engine.effects.countdown import Countdown
from gas.engine.effects.rules import EffectRule
from gas.engine.events.emitting import announce
from gas.engine.formula.changes import EFFECTS_CHANGE, LIFE_CHANGE
from gas.engine.time.clock_rates import retune

AFFECTING: Final = "*affecting"  # a hook key: effects with `suppresses` or `effect_rates`


class Slot(NamedTuple):
    """Where an effect is equipped, and what its entry said."""

    name: str
    position: Count = 0
    level: float = 1.0  # before any modifier
    given: tuple[str, ...] = ()  # the names of its params


@helper
@stateful(abstract=True)
class ActiveEffect(Countdown):
    """One instance of a lasting effect."""

    rule: EffectRule = saved(key="name", visible_to="everyone")
    source: Actor = saved(visible_to="everyone")
    state: Annotated[int, Between(INHIBITED, ACTIVE)] = saved(ACTIVE, visible_to="everyone")
    stacks: Stacks = saved(1, visible_to="everyone")
    override_rank: Count = saved(0, visible_to="everyone")
    slot: Slot | None = saved(None, visible_to="everyone")
    aura: Aura | None = saved(None, visible_to="everyone")
    # The ability that led to it, and who activated that.
    ability: AbilityRule | None = saved(None, visible_to="everyone")
    caster: Actor | None = saved(None, visible_to="everyone")
    binders: tuple[ActiveRule, ...] = derived(())  # those that have it in their `bound`

    @property
    def held(self) -> bool:
        """Whether it is timed, but an aura is keeping its time from starting."""
        return self.ends is None and self.duration is not None

    def cause(self) -> Cause:
        ability = self.ability.name if self.ability else None
        return Cause(ability, self.rule.name, None, self.source, self.owner, self.caster)

    # Live formulas

    def hook_up(self) -> None:
        rule, owner = self.rule, self.owner
        super().hook_up()
        if rule.immune_to:
            self.link(owner, IMMUNITIES)
        if rule.clock_rate:
            self.link(owner, CLOCK_FACTORS)
        if rule.strength:
            ranking.hook_up(self)
        if rule.abilities:
            grants.hook_lender(self)
        if rule.affects_others:
            self.link(owner, AFFECTING)
        if rule.suppressible or rule.rate_affected:
            self.link(owner, AFFECTED)
        if rule.source_clock:
            self.link(self.source, FOLLOWERS)
            self.link(self.source, LIFE_CHANGE)
        if rule.aura or rule.from_aura:
            auras.hook_up(self)

    def fit_to_rule(self) -> None:
        """After a patch, add or drop the state that only some keys need."""
        if not self.rule.rate:
            self.set_rate(1.0)
        self.time_each_stack()
        auras.fit_to_rule(self)

    def forget_watches(self) -> None:
        """Its formulas are about to read other actors. They watch again when next worked out."""
        owner = self.owner
        kept = {
            key: owner._hooks.get(key, EMPTY).get(self) for key in (MAGNITUDES, self.rule.rank_key)
        }
        self.unlink()
        self.hook_up()
        for key, payload in kept.items():
            if payload:
                self.link(owner, key, payload)

    def read_conditions(self) -> None:
        rule = self.rule
        super().read_conditions()
        if rule.strength:
            ranking.measure(self)
        else:
            self.is_able()
        for formula in (rule.ends_when, rule.rate, self.state == ACTIVE and rule.clock_rate):
            if formula:
                formula(self)
        if self.aura:
            auras.read_conditions(self)

    def suppressor(self) -> ActiveEffect | None:
        """The effect whose `suppresses` is switching this one off."""
        for other in hooked(self.owner, AFFECTING):
            picks = other is not self and other.state == ACTIVE and other.rule.suppresses
            if picks and picks(other, self.rule, self.source, self):
                suppressor: ActiveEffect = other
                return suppressor
        return None

    def is_able(self) -> bool:
        """Whether it may be active, leaving `strongest` aside."""
        rule = self.rule
        if rule.active_while and not rule.active_while(self):
            return False
        return not (rule.suppressible and self.suppressor())

    def must_end(self) -> str | None:
        """The reason, if it can no longer last."""
        rule = self.rule
        if rule.ends_when and rule.ends_when(self):
            return "ends_when"
        stranded = rule.source_clock and self.ends is not None and not self.source._alive
        return "expired" if stranded else None

    def wake(self) -> None:
        """Work out again everything about it that is live."""
        rule = self.rule
        if not self.state or not rule.live or not self.owner._alive:
            return
        if self.aura and auras.match_later(self):
            self.forget_watches()  # It may still be watching actors who have left.
        if (rule.ends_when or rule.source_clock) and (reason := self.must_end()):
            if not self.owner._kernel.defer(self.wake):
                self.end(reason)
            return
        if rule.rate and self.set_rate(rule.rate(self)):
            self.report("retimed")
        if rule.strength:
            ranking.follow(self)
        elif rule.active_while or rule.suppressible or self.state != ACTIVE:
            self.switch(self.is_able())
        if self.state == ACTIVE:
            self._exert()
            if rule.live_cues or rule.live_blocks:
                super().wake()

    # Inhibition

    def switch(self, on: bool) -> None:
        if self.state == (INHIBITED if on else ACTIVE):
            if (self.rule.cancels or self.rule.abilities) and self.owner._kernel.defer(self.wake):
                return
            put(self.owner._kernel.log, self, "state", ACTIVE if on else INHIBITED)
            self.report("resumed" if on else "inhibited")
            if self.rule.strength:
                ranking.note_state(self)
            if on:
                for fed in self.rule.feeds:  # Its old watches did not count while it was off.
                    refuse_cycle(self.owner, fed)
            self.rule.hold(self, on)

    def _notify(self) -> None:
        notify(self.owner, EFFECTS_CHANGE)
        if self.rule.affects_others:
            notify(self.owner, AFFECTED)

    def _exert(self) -> None:
        rule = self.rule
        if rule.place:
            rule.place(self)
        if rule.clock_rate:
            retune(self.owner)

    # Level, vars and stacks

    def put_level(self, level: float) -> None:
        """Change its level. `set_stacks` must follow, to bring its formulas up to date."""
        old = self.level
        put(self.owner._kernel.log, self, "level", level)
        if level != old and self.state == ACTIVE:
            grants.follow_level(self, old)

    def set_level(self, level: float) -> None:
        self.put_level(level)
        self.set_stacks(self.stacks)

    def set_stacks(self, stacks: int) -> None:
        """Follow a change of stacks, level, vars or source."""
        rule, owner, old = self.rule, self.owner, self.stacks
        owner._kernel.log.append((self, "stacks", old))
        self.stacks = stacks
        if stacks < old:
            trim_bindings(self)
            if self.stack_ends:
                self.set_stack_ends(self.stack_ends, stacks)
        if owner._subscribed_topics:
            self.report("stacked")
        if rule.live:
            self.wake()
        elif self.state == ACTIVE and stacks != old:
            self._exert()
        if self.state and owner._hooks:
            self._notify()
        if stacks != old and self.state:
            if rule.cues and self.state == ACTIVE:
                self.signal("stack")
            if rule.stacked:
                fields = {"effect": rule.name, "old": float(old), "new": float(stacks)}
                announce(rule.stacked, owner, self.source, fields)

    def drop_stacks(self, count: int, reason: str, by: Actor | None = None) -> None:
        if count >= self.stacks:
            self.end(reason, by)
        elif count and self.state:
            self.set_stacks(self.stacks - count)

    def unbind(self, stacks: int) -> None:
        """What these stacks were bound to has let go of them."""
        if not self.held:
            self.drop_stacks(stacks, "unbound")
        elif self.state:
            auras.linger(self)

    # Ending

    def end(self, reason: str, by: Actor | None = None) -> None:
        end = self.rule.end
        end(self, reason, by)

    def leave_binders(self) -> None:
        for binder in self.binders:
            binder.set_bound(self, 0)
            if isinstance(binder, ActiveEffect) and binder.aura:
                auras.reach_later(binder, self.owner)

    def announce_end(self, reason: str, by: Actor | None) -> None:
        rule, owner = self.rule, self.owner
        assert rule.ended
        fields = {"effect": rule.name, "reason": reason, "stacks": float(self.stacks)}
        announce(rule.ended, owner, self.source, fields | {"by": by or owner})
