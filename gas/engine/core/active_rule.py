"""What effects, ability runs and windows share: tags, triggers, cues and bound effects."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Final

from gas.engine.actors.actor import Actor
from gas.engine.actors.owned_tags import shift_tags
from gas.engine.core.fields import (
    Count,
    Reading,
    Ref,
    Stacks,
    Values,
    derived,
    parent,
    saved,
    stateful,
)
from gas.engine.core.helpers import helper
from gas.engine.core.instance import ACTIVE, BLOCKERS, ENDED, Instance, by_age, notify
from gas.engine.core.journal import EMPTY, drop_item, put, put_entry, put_item, without
from gas.engine.core.rules import Formula, LastingRule, Picker
from gas.engine.formula.changes import ABILITIES_CHANGE, ANY_CHANGE, EFFECTS_CHANGE
from gas.engine.listeners.records import (
    LASTING_CUES,
    CuePhase,
    GameplayCue,
    Record,
)
from gas.engine.time.clocks import reading
from gas.engine.time.flicks import to_flicks

if TYPE_CHECKING:
    from gas.engine.effects.active_effect import ActiveEffect

MAGNITUDES: Final = "*magnitudes"  # a hook whose payload is what the cues were last told
AFFECTED: Final = "*affected"  # effects that some `suppresses` or `effect_rates` may match

NOBODY: Final = Instance()  # as a formula's watcher, it watches nothing
NOBODY.state = ENDED


@stateful(abstract=True)
class ActiveRule(Instance):
    """A running effect, ability or window. It is the `this` of generated code."""

    rule: LastingRule = derived()  # each subclass says how its rule is saved
    source: Actor = parent()
    level: float = saved(1.0, visible_to="everyone")
    vars: Values = saved(EMPTY, visible_to="everyone")  # replaced on each assignment
    stacks: int = derived(1)
    bound: dict[Ref[ActiveEffect], Stacks] = saved(EMPTY, visible_to="everyone")  # end with it
    # When each of those was first bound, as a count, since they end in that order.
    bind_order: dict[Ref[ActiveEffect], Count] = saved(EMPTY)
    binds: Count = saved(0)
    ready: dict[Count, Reading] = saved(EMPTY, visible_to="everyone")  # ends of trigger cooldowns

    def end(self, reason: str) -> None:
        raise NotImplementedError

    def fail(self) -> None:
        self.end("error")

    def clock_reading(self) -> int:
        """What the clock that its rule names shows now."""
        return reading(self.owner, self.rule.clock)

    def hook_up(self) -> None:
        """Register triggers and blocks. They stay for life, and count only while it is active."""
        owner = self.owner
        for worldwide, key, triggers in self.rule.listening:
            self.link(owner._kernel if worldwide else owner, key, triggers)
        if self.rule.blocks:
            self.link(owner, BLOCKERS)
        for effect in self.bound:
            if self not in effect.binders:
                put(owner._kernel.log, effect, "binders", (*effect.binders, self))

    def read_conditions(self) -> None:
        if self.rule.live_blocks:
            self.blocks()
        if self.rule.live_cues and self.state == ACTIVE:
            self.link(self.owner, MAGNITUDES, self._magnitudes(self))

    def wake(self) -> None:
        if self.rule.live_blocks:
            notify(self.owner, ABILITIES_CHANGE)
        if self.rule.live_cues:
            self._follow_cues_later(())

    def hold(self, holding: bool) -> None:
        """Give or take back its tags, blocks and cues."""
        rule = self.rule
        if rule.grants:
            shift_tags(self.owner, rule.grants, 1 if holding else -1)
        if rule.blocks:
            notify(self.owner, ABILITIES_CHANGE)
        if rule.cues:
            self.signal("start" if holding else "stop")

    def blocks(self) -> Picker:
        return self._picker(self.rule.blocks)

    def cancels(self) -> Picker:
        return self._picker(self.rule.cancels)

    def _picker(self, given: Picker | Formula[Picker] | None) -> Picker:
        assert given
        return given if isinstance(given, Picker) else given(self)

    def assign(self, name: str, value: object) -> None:
        owner, values = self.owner, self.vars.copy()
        values[name] = value
        owner._kernel.log.append((self, "vars", self.vars))
        self.vars = values
        if self.rule.reads_vars:
            owner._kernel.woken.append(self.wake)
        if EFFECTS_CHANGE in owner._hooks or ANY_CHANGE in owner._hooks:
            notify(owner, EFFECTS_CHANGE)
        if self.rule.affects_others:
            notify(owner, AFFECTED)

    # Bound effects

    def bind(self, effect: ActiveEffect, stacks: int) -> None:
        """Make these stacks of `effect` end when this does."""
        if not self.state:
            effect.unbind(stacks)
        elif stacks:
            stacks += self.bound.get(effect, 0)
            self.set_bound(effect, stacks)
            if stacks > effect.stacks or len(effect.binders) > 1:
                trim_bindings(effect)

    def set_bound(self, effect: ActiveEffect, stacks: int) -> None:
        log = self.owner._kernel.log
        if not stacks:
            if effect in self.bound:
                drop_item(log, self.bound, effect)
            if effect in self.bind_order:
                drop_item(log, self.bind_order, effect)
            if self in effect.binders:
                log.append((effect, "binders", effect.binders))
                effect.binders = without(effect.binders, self)
            return
        if effect not in self.bound:
            if not (self.bound and self.bind_order):
                log += (self, "bound", self.bound), (self, "bind_order", self.bind_order)
                self.bound, self.bind_order = self.bound or {}, self.bind_order or {}
            log.append((self, "binds", self.binds))
            self.binds += 1
            put_item(log, self.bind_order, effect, self.binds)
        put_item(log, self.bound, effect, stacks)
        if self not in effect.binders:
            log.append((effect, "binders", effect.binders))
            effect.binders += (self,)

    def release_bound(self) -> None:
        """One at a time, so that the hooks of each still see the rest as bound."""
        order = self.bind_order
        with self.owner._kernel.nested:
            for effect in sorted(self.bound, key=lambda it: (order.get(it, 0), it.age)):
                if stacks := self.bound.get(effect):
                    self.set_bound(effect, 0)
                    effect.unbind(stacks)

    # Triggers

    def is_ready(self, trigger: int) -> bool:
        return trigger not in self.ready or self.ready[trigger] <= self.clock_reading()

    def cool_down(self, trigger: int, seconds: float) -> None:
        ready = self.clock_reading() + max(to_flicks(seconds), 0)
        put_entry(self.owner._kernel.log, self, "ready", trigger, ready)

    # Lasting cues

    def cue_instances(self) -> list[tuple[int, int, str, int]]:
        name, count = self.rule.name, len(self.rule.cues)
        return [(self.owner.id, self.id, name, index) for index in range(count)]

    def signal(self, phase: CuePhase, magnitudes: Sequence[float] | None = None) -> None:
        """Tell handlers about its lasting cues."""
        cues: Sequence[GameplayCue] = ()
        owner, kernel, tags = self.owner, self.owner._kernel, self.rule.cues
        if owner._subscribed_topics & LASTING_CUES and kernel.dispatcher.wants_lasting(tags):
            cues = self._cues(phase, magnitudes or self._magnitudes())
            kernel.notices += cues
        if self.rule.live_cues and phase in ("start", "stack"):
            self._follow_cues_later(cues)

    def standing_cues(self) -> list[GameplayCue]:
        return self._cues("start", self._magnitudes()) if self.state == ACTIVE else []

    def _follow_cues_later(self, cues: Sequence[GameplayCue]) -> None:
        """Magnitudes are final only when the operation has settled."""
        unsettled = self.owner._kernel.unsettled
        if cues or (self, MAGNITUDES) not in unsettled:
            unsettled[self, MAGNITUDES] = partial(self._follow_cues, cues)

    def _follow_cues(self, cues: Sequence[GameplayCue]) -> None:
        """Give the final magnitudes to `cues`, or if there are none, report those that moved."""
        if self.state != ACTIVE:
            return
        told = self.owner._hooks.get(MAGNITUDES, EMPTY).get(self)
        sizes = self._magnitudes(self)
        self.link(self.owner, MAGNITUDES, sizes)
        if cues:
            set_magnitudes(cues, sizes)
        elif told and told != sizes and self.owner._subscribed_topics & LASTING_CUES:
            updates = zip(self._cues("update", sizes), told, strict=True)
            self.owner._kernel.notices += [cue for cue, old in updates if cue.magnitude != old]

    def _magnitudes(self, watcher: Instance = NOBODY) -> Sequence[float]:
        try:
            return self.rule.magnitudes(self, watcher)
        except Exception:  # A mistake in what is only shown must not undo the fight.
            return (0.0,) * len(self.rule.cues)

    def _cues(self, phase: CuePhase, sizes: Sequence[float]) -> list[GameplayCue]:
        rule, owner = self.rule, self.owner
        time, source, stacks = owner._kernel.seconds, self.source, self.stacks
        cause = self.cause()
        return [
            GameplayCue(
                time,
                owner,
                tag,
                phase,
                source,
                size,
                rule.tags,
                EMPTY,
                stacks,
                instance,
                cause=cause,
            )
            for tag, size, instance in zip(rule.cues, sizes, self.cue_instances(), strict=True)
        ]

    def __repr__(self) -> str:
        return f"{self.rule.name} on {self.owner}"


@helper
def set_magnitudes(cues: Sequence[Record], sizes: Sequence[float]) -> None:
    """Complete cues that were queued before their magnitudes were known."""
    queued = [each for each in cues if isinstance(each, GameplayCue)]
    for cue, size in zip(queued, sizes, strict=False):  # There are no cues if nobody listens.
        cue.magnitude = size


def trim_bindings(effect: ActiveEffect) -> None:
    """Forget bound stacks that have gone. Unbound ones go first, then the oldest binder's."""
    left, binders = effect.stacks, effect.binders
    for binder in binders if len(binders) < 2 else sorted(binders, key=by_age, reverse=True):
        claimed = binder.bound.get(effect, 0)
        if claimed > left:
            binder.set_bound(effect, left)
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
