"""What effects, ability runs and windows share: tags, triggers, cues and bound effects."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from gas.engine.actors.actor import Actor
from gas.engine.actors.owned_tags import shift_tags
from gas.engine.core.fields import Ref, Stacks, Values, derived, parent, saved, stateful
from gas.engine.core.helpers import helper
from gas.engine.core.instance import ACTIVE, BINDERS, BLOCKERS, Instance, hooked, notify
from gas.engine.core.journal import EMPTY, put
from gas.engine.core.rules import LastingRule, Picker
from gas.engine.events.rules import TriggerRule
from gas.engine.formula.changes import ABILITIES_CHANGE, EFFECTS_CHANGE
from gas.engine.listeners.records import (
    DETAILS,
    LASTING_CUES,
    GameplayCue,
    GameplayEvent,
    TriggerFired,
)

if TYPE_CHECKING:
    from gas.engine.effects.active_effect import ActiveEffect


@stateful()
class ActiveRule(Instance):
    """The `this` of generated code."""

    rule: LastingRule = derived()  # each subclass says how its rule is saved
    source: Actor = parent()
    level: float = saved(1.0, visible_to="everyone")
    vars: Values = saved(EMPTY, visible_to="everyone")  # replaced on each assignment
    stacks: int = derived(1)
    bound: tuple[tuple[Ref[ActiveEffect], Stacks], ...] = saved((), visible_to="everyone")

    def end(self, reason: str) -> None:
        raise NotImplementedError

    def fail(self) -> None:
        self.end("error")

    def hook_up(self) -> None:
        """Register triggers and blocks. They stay for life, and count only while it is active."""
        owner = self.owner
        for worldwide, key, triggers in self.rule.listening:
            self.link(owner._kernel if worldwide else owner, key, triggers)
        if self.rule.blocks:
            self.link(owner, BLOCKERS)
        if self.bound:
            for effect, _ in self.bound:
                self._follow_stacks(effect)

    def _follow_stacks(self, effect: ActiveEffect) -> None:
        if effect.state and effect.rule.stacking and effect.rule.stacking.fixed_limit != 1:
            self.link(effect.owner, BINDERS)

    def hold(self, holding: bool) -> None:
        """Give or take back its tags, blocks and cues."""
        rule = self.rule
        if rule.grants:
            shift_tags(self.owner, rule.grants, 1 if holding else -1)
        if rule.blocks:
            notify(self.owner, ABILITIES_CHANGE)
        if rule.cues and self.owner._subscribed_topics & LASTING_CUES:
            self.signal("start" if holding else "stop")

    def assign(self, name: str, value: object) -> None:
        kernel = self.owner._kernel
        kernel.log.append((self, "vars", self.vars))
        self.vars = {**self.vars, name: value}
        if self.rule.reads_vars:
            kernel.woken.append(self.wake)
        if self.owner._hooks:
            notify(self.owner, EFFECTS_CHANGE)

    def bind(self, effect: ActiveEffect, stacks: int) -> None:
        if not self.state:
            effect.drop_stacks(stacks, "unbound")
        elif stacks:
            standing = {each: count for each, count in self.bound if each.state}
            standing[effect] = standing.get(effect, 0) + stacks
            put(self.owner._kernel.log, self, "bound", tuple(standing.items()))
            self._follow_stacks(effect)
            trim_bindings(effect)

    def release_bound(self) -> None:
        kernel, bound = self.owner._kernel, self.bound
        put(kernel.log, self, "bound", ())
        kernel.enter()
        for effect, stacks in bound:
            effect.drop_stacks(stacks, "unbound")
        kernel.depth -= 1

    def order(self, event: GameplayEvent, payload: TriggerRule) -> float:
        return float(payload.order(self, event)) if payload.order and self.state == ACTIVE else 0.0

    def hear(self, event: GameplayEvent, payload: TriggerRule) -> None:
        if self.state != ACTIVE or (payload.test and not payload.test(self, event)):
            return
        owner = self.owner
        if not owner._subscribed_topics & DETAILS:
            payload.do(self, event)
            return
        timing = payload.keys[0].partition(" ")[0]
        kernel, fields = owner._kernel, event.fields.copy()
        record = TriggerFired(
            kernel.seconds, owner, self.rule.name, event.tag, timing, fields, fields
        )
        kernel.notices.append(record)
        payload.do(self, event)
        record.after = event.fields.copy()

    def cue_instances(self) -> list[tuple[int, int, str, int]]:
        name, count = self.rule.name, len(self.rule.cues)
        return [(self.owner.id, self.id, name, index) for index in range(count)]

    def signal(self, phase: str, magnitudes: Sequence[float] | None = None) -> None:
        """Tell handlers about its lasting cues."""
        if self.owner._subscribed_topics & LASTING_CUES:
            self.owner._kernel.notices += self._cues(phase, magnitudes)

    def standing_cues(self) -> list[GameplayCue]:
        return self._cues("start", None) if self.state == ACTIVE else []

    def _cues(self, phase: str, magnitudes: Sequence[float] | None) -> list[GameplayCue]:
        rule, owner = self.rule, self.owner
        sizes = magnitudes or (0.0,) * len(rule.cues)
        if magnitudes is None:
            # Worked out only when someone watches, so a failure here must not reach the fight.
            with suppress(Exception):
                sizes = rule.magnitudes(self)
        time, source, stacks = owner._kernel.seconds, self.source, self.stacks
        return [
            GameplayCue(time, owner, tag, phase, source, size, rule.tags, EMPTY, stacks, instance)
            for tag, size, instance in zip(rule.cues, sizes, self.cue_instances(), strict=True)
        ]

    def __repr__(self) -> str:
        return f"{self.rule.name} on {self.owner}"


def trim_bindings(effect: ActiveEffect) -> None:
    """Forget bound stacks that have gone. Unbound ones go first, then the oldest parent's."""
    left = effect.stacks
    for binder in reversed(hooked(effect.owner, BINDERS)):
        bound = dict(binder.bound)
        claimed = bound.get(effect, 0)
        if claimed > left:
            bound[effect] = left
            kept = tuple(each for each in bound.items() if each[1])
            put(effect.owner._kernel.log, binder, "bound", kept)
        left = max(left - claimed, 0)


@helper
def cancel_runs(actor: Actor, picker: Picker, spared: ActiveRule | None) -> None:
    """Cancel the picked abilities. One that is not cancellable must be picked by name."""
    for run in actor._runs:
        rule = run.rule
        if (
            run is not spared
            and picker.picks(rule)
            and (rule.cancellable or rule.name in picker.names)
        ):
            run.end("cancelled")
